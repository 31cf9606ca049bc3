// What the rules find in the open document.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { call, latestOnly, pause, Superseded } from "../api";
import { reporting } from "../notices";
import type { Check, Edits, Loaded, Mark, Problem } from "../types";
import { buffers, edits, editsOf, fetchFile, texts } from "./buffers";
import { currentNumber, inView } from "./documents";
import { ownFiles } from "./files";
import { assign, diskVersion } from "./following";
import { labels, session } from "./page";

export const problems = signal<Problem[]>([]);
export const hasErrors = computed(() => problems.value.some((problem) => problem.kind === "error"));
export const isChecking = signal(true);
/** The latest rules that loaded, with the texts of their files. Everything in view comes from these. */
export const lastGood = signal<(Loaded & { texts: Edits }) | null>(null);
/** They stay those rules even when others are saved over them. */
export const goodEdits = editsOf((buffer) => lastGood.value?.texts[buffer.path]);

export const tagged = signal({ document: null as number | null, marks: [] as Mark[], isWhole: true });
export const hasMarks = computed(() => tagged.value.document === currentNumber.value);
export const marks = computed(() => (hasMarks.value ? tagged.value.marks : []));
export const entities = computed(() => marks.value.filter((mark) => !mark.isFact));
export const isTagged = computed(() => hasMarks.value && tagged.value.isWhole);

const YIELD = 500;
const startChecking = latestOnly();

async function check(tried: Edits, document: number): Promise<void> {
  const [isLatest, triedTexts] = [startChecking(), texts()];
  isChecking.value = true;
  try {
    const result = await call<Check>("check", { edits: tried, document, ...inView });
    if (!isLatest()) return;
    batch(() => {
      problems.value = result.problems;
      assign(ownFiles, result.files);
      assign(labels, result.labels);
      show(result, triedTexts, document);
    });
    if (!result.marks && !hasMarks.peek()) await showEarlierRules(document, isLatest);
  } catch (error) {
    if (!(error instanceof Superseded && isLatest())) throw error;
    await pause(YIELD); // to another tab
    if (isLatest()) await check(tried, document);
  } finally {
    if (isLatest()) isChecking.value = false;
  }
}

/** The last that loaded or, in a new page, the saved ones. */
async function showEarlierRules(document: number, isLatest: () => boolean): Promise<void> {
  const earlier = lastGood.peek()?.texts ?? {};
  const result = await call<Check>("check", { edits: goodEdits.peek(), document, ...inView });
  const saved = Object.fromEntries(Object.values(buffers.peek()).map((one) => [one.path, one.saved]));
  if (isLatest()) show(result, { ...saved, ...earlier }, document);
}

/** Outside the passage that was tagged, a long document keeps its marks until all of it is done. */
function show(result: Check, triedTexts: Edits, document: number): void {
  if (!result.marks) return;
  const [start, end] = result.passage;
  const kept = marks.peek().filter((mark) => mark.end <= start || mark.start >= end);
  const all = [...kept, ...result.marks].sort((one, other) => one.start - other.start);
  batch(() => {
    tagged.value = { document, marks: all, isWhole: result.isWhole };
    lastGood.value = { ...result, texts: triedTexts };
  });
}

export function followEdits(): void {
  const root = computed(() => session.value.root);
  effect(() => {
    const [tried, document] = [edits.value, currentNumber.value, diskVersion.value, root.value];
    untracked(() => void reporting(check(tried, document)));
  });
  // A page that was closed may have left text for any of the rule files.
  effect(() => {
    const unopened = ownFiles.value.filter((path) => path.endsWith(".rules") && !buffers.peek()[path]);
    for (const path of unopened) fetchFile(path).catch(() => {});
  });
}
