import { signal, useSignal, useSignalEffect } from "@preact/signals";
import { call, latestOnly } from "../api";
import { Button, Field, Menu } from "../controls";
import { reporting } from "../notices";
import { isBehind, summary } from "../state/corpus";
import { currentNumber, openDocument } from "../state/documents";
import { corpusVersion } from "../state/following";
import { PAGE } from "../state/page";
import { counted } from "../text";
import type { DocumentRow } from "../types";
import { ShowMore } from "./parts";
import { Uploads } from "./Uploads";

type Page = { rows: DocumentRow[]; total: number; warnings: string[] };

const KINDS: [string, string][] = [
  ["", "all"],
  ["corrected", "corrected"],
  ["open", "not yet corrected"],
];
const [query, only, most] = [signal(""), signal(""), signal(PAGE)];
const startListing = latestOnly();

export function Documents() {
  const page = useSignal<Page>({ rows: [], total: 0, warnings: [] });
  const countedAt = useSignal(summary.peek());

  useSignalEffect(() => {
    const request = { query: query.value, only: only.value, most: most.value };
    const [isLatest, latest] = [startListing(), summary.value, corpusVersion.value];
    const show = (answer: Page) => {
      if (isLatest()) [page.value, countedAt.value] = [answer, latest];
    };
    void reporting(call<Page>("documents", request).then(show));
  });

  const { rows, total, warnings } = page.value;
  const isOld = isBehind.value || countedAt.value !== summary.value;
  return (
    <>
      <Uploads />
      {warnings.length > 0 && (
        <details class="upload">
          <summary>{counted(warnings.length, "warning")} from reading the files</summary>
          {warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </details>
      )}
      <div class="row">
        <Field value={query} name="Filter by name or text" kind="wide" />
        <Menu name="Which documents" value={only} options={KINDS} />
        <span class="quiet">{counted(total, "document")}</span>
      </div>
      <ul class="listing" aria-label="Documents">
        {rows.map((row) => (
          <li key={row.number} aria-current={row.number === currentNumber.value}>
            <Button kind="entry" run={() => openDocument(row.number)}>
              <span class="excerpt one-line">
                <b>{row.name}</b> <bdi class="quiet">{row.preview}</bdi>
              </span>
              {row.state && <small class="good">{row.state}</small>}
              <small aria-busy={isOld}>
                {row.entities === null ? "…" : counted(row.entities, "entity", "entities")}
              </small>
            </Button>
          </li>
        ))}
      </ul>
      {rows.length < total && <ShowMore most={most} />}
    </>
  );
}
