// What the rules find: first in the open document, and then in all the others.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { call, latestOnly, pause } from "../api";
import { reasonOf, reporting } from "../notices";
import type { Check, Edits, Loaded, Mark, Problem, Summary } from "../types";
import { corpusRevision, currentNumber, inView } from "./documents";
import { diskRevision, edits, ownFiles } from "./files";

const TYPING_PAUSE = 250;

export const problems = signal<Problem[]>([]);
export const hasErrors = computed(() => problems.value.some((problem) => problem.kind === "error"));
export const isChecking = signal(true);
/** The latest rules that loaded. Everything in view comes from these. */
export const lastGood = signal<(Loaded & { edits: Edits }) | null>(null);
export const summary = signal<Summary | null>(null);
export const isCatchingUp = signal(false);
export const corpusError = signal("");

const tagged = signal({ document: -1, marks: [] as Mark[], isWhole: true });
export const marks = computed(() => (tagged.value.document === currentNumber.value ? tagged.value.marks : []));
export const entities = computed(() => marks.value.filter((mark) => !mark.isFact));
export const isTagged = computed(() => tagged.value.document === currentNumber.value && tagged.value.isWhole);

const [startChecking, startCatchingUp] = [latestOnly(), latestOnly()];

async function check(tried: Edits, document: number): Promise<void> {
  const isLatest = startChecking();
  isChecking.value = true;
  try {
    const result = await call<Check>("check", { edits: tried, document, ...inView });
    if (!isLatest()) return;
    batch(() => {
      problems.value = result.problems;
      ownFiles.value = result.files;
      show(result, tried, document);
    });
    if (!result.marks && tagged.peek().document !== document) {
      const earlier = lastGood.peek()?.edits ?? {};
      const other = await call<Check>("check", { edits: earlier, document, ...inView });
      if (isLatest()) show(other, earlier, document);
    }
  } finally {
    if (isLatest()) isChecking.value = false;
  }
}

/** Outside the passage that was tagged, a long document keeps its marks until all of it is done. */
function show(result: Check, tried: Edits, document: number): void {
  if (!result.marks) return;
  const [start, end] = result.passage;
  const kept = marks.peek().filter((mark) => mark.end <= start || mark.start >= end);
  const all = [...kept, ...result.marks].sort((one, other) => one.start - other.start);
  batch(() => {
    tagged.value = { document, marks: all, isWhole: result.isWhole };
    lastGood.value = { ...result, edits: tried };
  });
}

async function catchUp(good: Edits): Promise<void> {
  const isLatest = startCatchingUp();
  const { document, isWhole } = tagged.peek();
  isCatchingUp.value = true;
  corpusError.value = "";
  await pause(TYPING_PAUSE);
  try {
    if (!isWhole && isLatest()) {
      const whole = await call<{ marks: Mark[] }>("marks", { edits: good, document });
      if (isLatest()) tagged.value = { document, marks: whole.marks, isWhole: true };
    }
    for (let done = -1; ; ) {
      while (isChecking.peek()) await pause(TYPING_PAUSE); // The open document goes first.
      if (!isLatest()) return;
      const result = await call<Summary>("corpus", { edits: good, document });
      if (isLatest()) summary.value = result;
      // Without progress, another window is at work on other rules.
      if (result.done === result.total || result.done <= done) break;
      done = result.done;
    }
  } catch (error) {
    if (isLatest()) corpusError.value = reasonOf(error);
  }
  if (isLatest()) isCatchingUp.value = false;
}

export function followEdits(): void {
  effect(() => {
    const [tried, document] = [edits.value, currentNumber.value, diskRevision.value];
    untracked(() => void reporting(check(tried, document)));
  });
  effect(() => {
    const [good] = [lastGood.value, corpusRevision.value];
    if (good) untracked(() => void catchUp(good.edits));
  });
}
