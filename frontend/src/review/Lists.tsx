// The left pane: terms or documents, of which one is open on the right.
import { Button } from "../controls";
import { figure } from "../text";
import { at, goTo, list, openTab, overview, query, search, tab } from "./state";
import type { DocumentRow, Tab, TermRow } from "./types";

export const TABS: [Tab, string, string][] = [
  ["hidden", "Hidden", "What will go, by frequency. Doubtful terms come first."],
  ["possible", "Possible names", "Words that stay, and look most like names."],
  ["documents", "Documents", "Select what the rules missed, and press H."],
];

export const hueOf = (hue: number | null) => (hue === null ? undefined : `--hue:${hue}`);

export const keepInView = (element: Element | null) => element?.scrollIntoView({ block: "nearest" });

export function Term({ row }: { row: TermRow }) {
  const state = !row.hidden ? (row.label || row.isDecided ? "kept" : "") : row.hidden < row.count ? "partly" : "";
  return (
    <>
      <span class={`wide one-line ${state === "kept" ? "quiet" : ""}`} dir="auto">
        {row.text}
      </span>
      {(state || row.isDecided) && <span class="verdict">{state || "hidden"}</span>}
      {!state && !row.isDecided && row.isDoubtful && row.label && <span class="doubt">doubtful</span>}
      {row.aliases[0] && (
        <span class="label" style={hueOf(row.hue)}>
          {row.aliases[0].slice(1, -1) + (row.aliases[1] ? " …" : "")}
        </span>
      )}
      <span class="count">{figure(row.count)}</span>
    </>
  );
}

const Document = ({ row }: { row: DocumentRow }) => (
  <>
    <span class="wide one-line path" title={row.text}>
      <bdi>{row.text}</bdi>
    </span>
    {row.isRead && <span class="verdict good">read</span>}
    <span class="count">{figure(row.count)}</span>
  </>
);

export function Lists() {
  const { first, total, rows } = list.value;
  const filter = (event: Event) => {
    query.value = (event.target as HTMLInputElement).value;
    void search();
  };
  return (
    <section class="pane" aria-label="Lists">
      <div class="bar">
        <div class="tabs" role="tablist">
          {TABS.map(([name, title], index) => (
            <button
              key={name}
              type="button"
              role="tab"
              title={`Key ${index + 1}`}
              aria-selected={tab.value === name}
              onClick={() => openTab(name)}
            >
              {title} <small class="quiet">{figure(overview.value?.[name] ?? 0)}</small>
            </button>
          ))}
        </div>
      </div>
      <div class="filter">
        <p class="quiet">{TABS.find(([name]) => name === tab.value)?.[2]}</p>
        <input type="search" aria-label="Filter" placeholder="Filter ( / )" value={query.value} onInput={filter} />
      </div>
      <div class="rows" role="listbox" aria-label="Rows">
        {rows.map((row, index) => (
          <button
            key={row.id}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={first + index === at.value}
            ref={first + index === at.value ? keepInView : null}
            onClick={() => goTo(first + index)}
          >
            {"isRead" in row ? <Document row={row} /> : <Term row={row} />}
          </button>
        ))}
        {overview.value && !total && <p class="quiet">Nothing here.</p>}
      </div>
      {total > rows.length && (
        <div class="row foot">
          <span class="wide quiet">{`${figure(first + 1)} to ${figure(first + rows.length)} of ${figure(total)}`}</span>
          <Button kind="link" disabled={!first} run={() => goTo(first - 1)}>
            Earlier
          </Button>
          <Button kind="link" disabled={first + rows.length >= total} run={() => goTo(first + rows.length)}>
            Later
          </Button>
        </div>
      )}
    </section>
  );
}
