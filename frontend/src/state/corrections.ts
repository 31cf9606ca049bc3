// Correcting the open document. Until its first correction, its entities are those that the rules find.
import { computed, signal } from "@preact/signals";
import { call, inTurns } from "../api";
import { coincides, overlaps, triple } from "../text";
import type { Labels, Range, Span, TextDocument } from "../types";
import { current, currentNumber, openDocument, select, selection, step } from "./documents";
import { assign, catchUpWithServer } from "./following";
import { labels, textPanel } from "./page";
import { entities, hasErrors, isTagged } from "./results";

export const isCorrecting = computed(() => textPanel.value === "Correct");
export const corrected = computed<Span[]>(() => current.value?.gold ?? entities.value);

const missingFrom = (spans: Span[], others: Span[]) => {
  const known = new Set(others.map((span) => String(triple(span))));
  return spans.filter((span) => !known.has(String(triple(span))));
};

/** What the rules find and the corrections do not have. */
export const unaccepted = computed(() => missingFrom(entities.value, corrected.value));

/** With `forget`, the document leaves the corrections. The server keeps what other tabs changed since `seen`. */
type Correction = { document: number; seen: Span[]; wanted: Span[]; forget: boolean };

/** The corrections that take this tab's own back, the latest last. */
const history = signal<Correction[]>([]);
export const canUndo = computed(() => history.value.length > 0);

/** Changes take turns, so that each starts from the result of the last, however fast the keys are pressed. */
const inTurn = inTurns();

async function send({ seen, wanted, ...rest }: Correction): Promise<void> {
  try {
    const request = { ...rest, seen: seen.map(triple), wanted: wanted.map(triple) };
    const result = await call<{ document: Omit<TextDocument, "text">; labels: Labels }>("correct", request);
    const open = current.peek();
    assign(labels, result.labels);
    if (open?.number === rest.document) current.value = { ...open, ...result.document };
  } finally {
    catchUpWithServer().catch(() => {});
  }
}

function correct(change: (seen: Span[]) => Span[], forget = false): Promise<void> {
  const number = currentNumber.peek();
  return inTurn(async () => {
    const document = current.peek();
    if (document?.number !== number) throw new Error("That correction was not saved; please repeat it.");
    if (!document.gold && !isTagged.peek()) {
      const reason = hasErrors.peek() ? "Mend the rules first" : "Wait until the document is tagged";
      throw new Error(`${reason}: a correction starts from what the rules find.`);
    }
    const seen = corrected.peek();
    const wanted = change(seen);
    await send({ document: number, seen, wanted, forget });
    const isSame = !missingFrom(seen, wanted).length && seen.length === wanted.length;
    if (isSame && !forget && document.isCorrected) return;
    const left = forget ? (current.peek()?.gold ?? []) : wanted;
    history.value = [...history.peek(), { document: number, seen: left, wanted: seen, forget: !document.isCorrected }];
  });
}

const without = (spans: Span[], range: Range) => spans.filter((span) => !overlaps(span, range));

export async function setLabel(label: string): Promise<void> {
  const range = selection.peek();
  if (!range) throw new Error("Select some words of the document first.");
  const typed = label
    .trim()
    .toUpperCase()
    .replaceAll(/[\s-]+/g, "_");
  await correct((seen) => [...without(seen, range), { ...range, label: typed }]);
}

export async function remove(): Promise<void> {
  const range = selection.peek();
  if (range) await correct((seen) => without(seen, range));
}

/** Takes over what the rules found here, and goes on to the next entity. */
export async function accept(): Promise<void> {
  const range = selection.peek();
  moveTo(1);
  await correct((seen) => {
    const found = range && unaccepted.peek().find((entity) => coincides(entity, range));
    return found ? [...without(seen, found), found] : seen;
  });
}

export async function acceptDocument(): Promise<void> {
  await correct((seen) => seen);
  await step("next");
}

export const forget = () => correct((seen) => seen, true);

/** It opens the document, so that the user sees what is taken back. */
export const undo = () =>
  inTurn(async () => {
    const last = history.peek().at(-1);
    if (!last) return;
    history.value = history.peek().slice(0, -1);
    const [changed] = [...missingFrom(last.wanted, last.seen), ...missingFrom(last.seen, last.wanted)];
    await openDocument(last.document, changed ?? null);
    await send(last);
  });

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
