// The changes to the rules that take one click, and the rules that match but lose.
import { batch, computed, signal } from "@preact/signals";
import { call } from "../api";
import { figure, triple } from "../text";
import type { Edits, Losing, Place, Span } from "../types";
import { buffers, edits, fetchFile, setText, texts } from "./buffers";
import { baseline, summary } from "./corpus";
import { currentNumber, openDocument } from "./documents";
import { open } from "./files";
import { textPanel } from "./page";
import { hasErrors, lastGood } from "./results";

export type Remedy = "list" | "always" | "never" | "not here" | "win" | "example";

export const isTrying = signal(false);
const applied = signal<{ title: string; old: Edits; after: Edits } | null>(null);
/** For as long as the rules are as it left them. */
export const latestRemedy = computed(() => (applied.value?.after === edits.value ? applied.value : null));

/** Makes the change in the editor, where it can be undone. `title` says what was done. */
export async function applyRemedy(kind: Remedy, span: Span, title: string, name = ""): Promise<void> {
  if (hasErrors.peek()) throw new Error("Mend the errors in the rules first.");
  const before = edits.peek();
  const request = { edits: before, document: currentNumber.peek(), span: triple(span), kind, name };
  isTrying.value = true;
  const answer = await call<{ texts: Edits }>("remedy", request).finally(() => (isTrying.value = false));
  const changed = Object.entries(answer.texts);
  for (const [path] of changed) if (!buffers.peek()[path]) await fetchFile(path);
  if (edits.peek() !== before) throw new Error("The rules changed meanwhile; please try again.");
  const old = texts();
  if (changed[0]) await open(changed[0][0]);
  batch(() => {
    for (const [path, text] of changed) setText(path, text);
    applied.value = { title, old, after: edits.peek() };
    baseline.value = before;
  });
}

export function dismissRemedy(): void {
  applied.value = null;
}

export function undoRemedy(): void {
  const old = Object.entries(latestRemedy.peek()?.old ?? {});
  batch(() => {
    for (const [path, text] of old) setText(path, text);
    dismissRemedy();
  });
}

latestRemedy.subscribe((remedy) => {
  if (!remedy) baseline.value = null;
});

export async function showLoss({ example }: Losing): Promise<void> {
  textPanel.value = "Ask";
  await openDocument(example.document, example);
}

export async function letWin(losing: Losing): Promise<void> {
  await showLoss(losing);
  await applyRemedy("win", losing.example, `The rule ${losing.rule} now wins here.`, losing.rule);
}

export type LosingRule = { message: string; place: Place; losing: Losing };

export const losingRules = computed<LosingRule[]>(() =>
  (hasErrors.value ? [] : (summary.value?.losing ?? [])).flatMap((losing) => {
    const { rule, example, lost, won } = losing;
    const place = lastGood.value?.places[rule];
    const tally = won ? `It loses ${figure(lost)} of its ${figure(lost + won)} matches.` : "It never wins.";
    const message = `matches “${example.text}”, but loses to ${example.note}. ${tally}`;
    return place ? [{ message, place, losing }] : [];
  }),
);
