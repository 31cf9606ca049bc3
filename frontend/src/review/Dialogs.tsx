import { useSignal, useSignalEffect } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { call, latestOnly } from "../api";
import { Button, Field } from "../controls";
import { reporting } from "../notices";
import { counted, figure } from "../text";
import { Term } from "./Lists";
import { finish, join, joining, overview, stage } from "./state";
import type { TermRow } from "./types";

const showModal = (dialog: HTMLDialogElement | null) => void (dialog && !dialog.open && dialog.showModal());

export function Join({ text, isHere }: { text: string; isHere: boolean }) {
  const [query, rows, at] = [useSignal(""), useSignal<TermRow[]>([]), useSignal(0)];
  const asked = useSignal<Promise<unknown>>(Promise.resolve());
  const begin = useMemo(latestOnly, []);
  useSignalEffect(() => {
    const isLatest = begin();
    const request = call<{ rows: TermRow[] }>("candidates", { text, query: query.value });
    const show = (answer: { rows: TermRow[] }) => {
      if (isLatest()) [rows.value, at.value] = [answer.rows, 0];
    };
    asked.value = reporting(request.then(show));
  });
  const onKey = async (event: KeyboardEvent) => {
    const by = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (by === undefined) return;
    event.preventDefault();
    await asked.peek();
    at.value = Math.max(0, Math.min(rows.peek().length - 1, at.peek() + by));
    const chosen = rows.peek()[at.peek()];
    if (!by && chosen) void join(chosen.id);
  };
  return (
    <dialog class="card" ref={showModal} onKeyDown={onKey} onClose={() => (joining.value = null)} aria-label="Join">
      <h2>{`Who is “${text}” ${isHere ? "in this document" : "in every document"}?`}</h2>
      <div class="filter">
        <Field value={query} name="Filter the hidden terms" />
      </div>
      <div class="rows" role="listbox" aria-label="Hidden terms">
        {rows.value.map((row, index) => (
          <button
            key={row.id}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === at.value}
            onClick={() => join(row.id)}
          >
            <Term row={row} />
          </button>
        ))}
      </div>
      <p class="note">It gets the alias of the term that you choose. Esc cancels.</p>
    </dialog>
  );
}

export function Confirm() {
  const { documents = 0, read = 0, output = "" } = overview.value ?? {};
  const back = () => {
    if (stage.peek() === "confirming") stage.value = "reviewing";
  };
  return (
    <dialog class="card" ref={showModal} onClose={back} aria-label="Write">
      <h2>Write to {output}?</h2>
      <p class={read < documents ? "bad" : ""}>
        You have marked {figure(read)} of {counted(documents, "document")} as read.
      </p>
      <p class="note">Aliases are numbered afresh, without the terms that you kept.</p>
      <div class="row foot">
        <span class="wide" />
        <Button run={back}>Go back</Button>
        <Button kind="button primary" once run={finish}>
          Write
        </Button>
      </div>
    </dialog>
  );
}
