// What the rules find in all the documents. It follows the open one, a batch at a time.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { call, latestOnly, pause, Superseded } from "../api";
import { reasonOf } from "../notices";
import type { Edits, Mark, Summary } from "../types";
import { corpusVersion } from "./following";
import { PAGE } from "./page";
import { goodEdits, isChecking, lastGood, tagged } from "./results";

const TYPING_PAUSE = 250;

export const summary = signal<Summary | null>(null);
export const corpusError = signal("");
/** How long its lists may be. */
export const mostListed = signal(PAGE);
/** Unsaved texts to compare with as well, and those that the summary did compare with. */
export const [baseline, summaryBaseline] = [signal<Edits | null>(null), signal<Edits | null>(null)];

const isCatchingUp = signal(false);
/** While this holds, the summary is of earlier rules, or of only some documents. */
export const isBehind = computed(() => isChecking.value || isCatchingUp.value);

const startCatchingUp = latestOnly();

async function catchUp(edits: Edits, before: Edits | null, most: number): Promise<void> {
  const isLatest = startCatchingUp();
  [isCatchingUp.value, corpusError.value] = [true, ""];
  const nextBatch = async (): Promise<boolean> => {
    const { document, isWhole } = tagged.peek();
    if (!isWhole) {
      const { marks } = await call<{ marks: Mark[] }>("marks", { edits, document });
      if (isLatest()) tagged.value = { document, marks, isWhole: true };
      return false;
    }
    const result = await call<Summary>("corpus", { edits, document, most, before });
    if (isLatest()) batch(() => ([summary.value, summaryBaseline.value] = [result, before]));
    return result.done === result.total;
  };
  await pause(TYPING_PAUSE);
  for (let isDone = false; !isDone; ) {
    while (isChecking.peek()) await pause(TYPING_PAUSE); // The open document goes first.
    if (!isLatest()) return;
    try {
      isDone = await nextBatch();
    } catch (error) {
      isDone = !(error instanceof Superseded); // Another tab is at work on other rules.
      if (isDone && isLatest()) corpusError.value = reasonOf(error);
      else await pause(4 * TYPING_PAUSE);
    }
  }
  if (isLatest()) isCatchingUp.value = false;
}

export function followCorpus(): void {
  effect(() => {
    const [good, edits, before, most] = [lastGood.value, goodEdits.value, baseline.value, mostListed.value];
    if (good && corpusVersion.value) untracked(() => void catchUp(edits, before, most));
  });
}
