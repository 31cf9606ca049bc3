import { computed, signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { call, latestOnly } from "../api";
import { Button, Field } from "../controls";
import { reporting } from "../notices";
import { corpusRevision, currentNumber, openDocument } from "../state/documents";
import { summary } from "../state/results";
import { counted } from "../text";
import type { DocumentRow } from "../types";

type Page = { rows: DocumentRow[]; total: number };

const query = signal("");
const only = signal("");
const found = computed(() => JSON.stringify(summary.value?.labels));
const startListing = latestOnly();

export function Documents() {
  const page = useSignal<Page>({ rows: [], total: 0 });

  async function list(earlier: DocumentRow[]): Promise<void> {
    const isLatest = startListing();
    const more = await call<Page>("documents", { query: query.value, only: only.value, skip: earlier.length });
    if (isLatest()) page.value = { rows: [...earlier, ...more.rows], total: more.total };
  }

  useEffect(() => void reporting(list([])), [query.value, only.value, corpusRevision.value, found.value]);

  const onPick = (event: Event) => {
    only.value = (event.target as HTMLSelectElement).value;
  };
  const { rows, total } = page.value;
  return (
    <>
      <div class="row">
        <Field value={query} name="Filter by name or text" kind="wide" />
        <select aria-label="Which documents" value={only.value} onChange={onPick}>
          <option value="">all</option>
          <option value="corrected">corrected</option>
          <option value="open">not yet corrected</option>
        </select>
        <span class="quiet">{counted(total, "document")}</span>
      </div>
      <ul class="listing">
        {rows.map((row) => (
          <li key={row.number} aria-current={row.number === currentNumber.value}>
            <Button kind="entry" run={() => openDocument(row.number)}>
              <span class="excerpt one-line">
                <b>{row.name}</b> <bdi class="quiet">{row.preview}</bdi>
              </span>
              {row.hasGold && <small class="good">corrected</small>}
              <small>{row.entities === null ? "" : counted(row.entities, "entity", "entities")}</small>
            </Button>
          </li>
        ))}
      </ul>
      {rows.length < total && (
        <Button kind="link" run={() => list(rows)}>
          Show more
        </Button>
      )}
    </>
  );
}
