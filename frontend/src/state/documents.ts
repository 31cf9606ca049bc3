// The open document, and what is selected in it.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { call, latestOnly } from "../api";
import { reporting } from "../notices";
import { Offsets } from "../text";
import type { Range, TextDocument } from "../types";
import { corpusVersion } from "./following";

export const current = signal<TextDocument | null>(null);
export const currentNumber = computed(() => current.value?.number ?? -1);
export const currentText = computed(() => current.value?.text ?? "");
export const offsets = computed(() => new Offsets(currentText.value));
export const selection = signal<Range | null>(null);
/** A range to bring into view. */
export const shown = signal<Range | null>(null);
export const inView: Range = { start: 0, end: 0 };

type Opened = { document: TextDocument | null };
const startOpening = latestOnly();

function show(document: TextDocument | null, range: Range | null): void {
  Object.assign(inView, { start: range?.start ?? 0, end: range?.end ?? 0 });
  batch(() => {
    current.value = document;
    select(range);
  });
  history.replaceState(null, "", `#${(document?.number ?? 0) + 1}`);
}

export async function openDocument(number: number, range: Range | null = null): Promise<void> {
  const isLatest = startOpening();
  if (number === currentNumber.peek()) return select(range);
  const { document } = await call<Opened>("document", { document: number });
  if (isLatest()) show(document, document?.number === number ? range : null);
}

export function select(range: Range | null): void {
  selection.value = shown.value = range && { start: range.start, end: range.end };
}

export async function step(to: "previous" | "next"): Promise<void> {
  const number = current.peek()?.[to] ?? null;
  if (number !== null) await openDocument(number);
}

/** Its corrections or its neighbours may have changed, or it may be gone. */
async function refresh(): Promise<void> {
  const old = current.peek();
  const { document } = await call<Opened>("document", { document: old?.number ?? 0, with_text: !old });
  if (current.peek() !== old) return refresh();
  if (old && document?.number === old.number) current.value = { ...old, ...document };
  else show(document, null);
}

export function followDocuments(): void {
  effect(() => {
    if (corpusVersion.value) untracked(() => void reporting(refresh()));
  });
}
