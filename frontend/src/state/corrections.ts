// Correcting the open document. Until its first correction, its entities are those that the rules find.
import { computed, signal } from "@preact/signals";
import { call } from "../api";
import { coincides, overlaps, triple } from "../text";
import type { Gold, Label, Range, Span } from "../types";
import { corpusRevision, current, currentNumber, openDocument, select, selection } from "./documents";
import { textPanel } from "./page";
import { entities, isTagged, lastGood, summary } from "./results";

type Marked = Range & { label: string };

export const isCorrecting = computed(() => textPanel.value === "Correct");
export const corrected = computed<Span[]>(() => current.value?.gold ?? entities.value);

/** What the rules find and the corrections do not have. */
export const unaccepted = computed(() => {
  const known = new Set(corrected.value.map((span) => String(triple(span))));
  return entities.value.filter((entity) => !known.has(String(triple(entity))));
});

const labelsMet = new Map<string, Label>();
/** In the order first met, so that a label keeps its number key. */
export const labels = computed(() => {
  const { scores = [], labels: found = [] } = summary.value ?? {};
  const given = summary.value ? (lastGood.value?.labels ?? []) : [];
  for (const one of [...scores, ...found.filter(isNoFact), ...given, ...(current.value?.gold ?? [])]) {
    labelsMet.set(one.label, { label: one.label, hue: one.hue });
  }
  return [...labelsMet.values()];
});

const isNoFact = ({ label }: Label) => lastGood.value?.labels.some((one) => one.label === label);

const history = signal<{ document: number; spans: Marked[] | null }[]>([]);
export const canUndo = computed(() => history.value.at(-1)?.document === current.value?.number);

let queue = Promise.resolve();

/** Changes take turns, so that each starts from the result of the last, however fast the keys are pressed. */
function inTurn(change: () => Marked[] | null, remembers = true): Promise<void> {
  const number = current.peek()?.number;
  const run = async () => {
    const document = current.peek();
    if (!document || document.number !== number) throw new Error("That correction was not saved; please repeat it.");
    if (!document.gold && !isTagged.peek() && lastGood.peek()) throw new Error("Wait until the document is tagged.");
    let gold: Gold | null = null;
    try {
      gold = await call<Gold>("correct", { document: number, entities: change()?.map(triple) ?? null });
      const spans = document.isCorrected ? document.gold : null;
      if (remembers) history.value = [...history.peek(), { document: document.number, spans }];
    } finally {
      gold ??= await call<Gold>("document", { document: number });
      if (current.peek()?.number === number) current.value = { ...document, ...gold };
      corpusRevision.value++;
    }
  };
  queue = queue.then(run, run);
  return queue;
}

const without = (range: Range) => corrected.peek().filter((span) => !overlaps(span, range));

export async function setLabel(label: string): Promise<void> {
  const range = selection.peek();
  if (!range) throw new Error("Select some words of the document first.");
  await inTurn(() => [...without(range), { ...range, label }]);
}

export async function remove(): Promise<void> {
  const range = selection.peek();
  if (range) await inTurn(() => without(range));
}

/** Takes over what the rules found here, and goes on to the next entity. */
export async function accept(): Promise<void> {
  const range = selection.peek();
  moveTo(1);
  await inTurn(() => {
    const found = range && unaccepted.peek().find((entity) => coincides(entity, range));
    return found ? [...without(found), found] : corrected.peek();
  });
}

export async function acceptDocument(): Promise<void> {
  const next = currentNumber.peek() + 1;
  await inTurn(() => corrected.peek());
  await openDocument(next);
}

export const forget = () => inTurn(() => null);

export async function undo(): Promise<void> {
  await queue.catch(() => {});
  const last = history.peek().at(-1);
  if (!last || !canUndo.peek()) return;
  history.value = history.peek().slice(0, -1);
  await inTurn(() => last.spans, false);
}

/** The entities in view, by start. */
export const selectable = computed<Span[]>(() =>
  isCorrecting.value
    ? [...corrected.value, ...unaccepted.value].sort((one, other) => one.start - other.start || one.end - other.end)
    : entities.value,
);

export function moveTo(direction: 1 | -1): void {
  const here = selection.peek();
  const isBeyond = (span: Span) => !here || direction * (span.start - here.start || span.end - here.end) > 0;
  const next = direction > 0 ? selectable.peek().find(isBeyond) : selectable.peek().findLast(isBeyond);
  if (next) select(next);
}
