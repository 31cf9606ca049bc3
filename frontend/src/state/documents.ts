// The open document, and what is selected in it.
import { batch, computed, signal } from "@preact/signals";
import { call, latestOnly } from "../api";
import { tell } from "../notices";
import { counted, Offsets } from "../text";
import type { Range, TextDocument } from "../types";
import { session } from "./page";

export const current = signal<TextDocument | null>(null);
export const currentNumber = computed(() => current.value?.number ?? 0);
export const currentText = computed(() => current.value?.text ?? "");
export const offsets = computed(() => new Offsets(currentText.value));
export const selection = signal<Range | null>(null);
/** A range to bring into view. */
export const shown = signal<Range | null>(null);
export const inView: Range = { start: 0, end: 0 };
/** Counts the changes to the documents and their corrections. */
export const corpusRevision = signal(0);

const startOpening = latestOnly();

export async function openDocument(number: number, range: Range | null = null): Promise<void> {
  if (number < 0 || number >= session.peek().documents) return;
  const isLatest = startOpening();
  const document =
    current.peek()?.number === number ? null : await call<TextDocument>("document", { document: number });
  if (!isLatest()) return;
  batch(() => {
    if (document) {
      Object.assign(inView, { start: range?.start ?? 0, end: range?.end ?? 0 });
      current.value = document;
    }
    select(range);
  });
  history.replaceState(null, "", `#${number + 1}`);
}

export function select(range: Range | null): void {
  selection.value = shown.value = range && { start: range.start, end: range.end };
}

export const step = (by: number) => openDocument(currentNumber.peek() + by);

async function add(request: string, fields: object): Promise<void> {
  const { number, documents } = await call<{ number: number; documents: number }>(request, fields);
  tell(`Added ${counted(documents - number, "document")}.`);
  session.value = { ...session.peek(), documents };
  await openDocument(number);
  corpusRevision.value++;
}

export const addText = (text: string) => add("paste", { text });

const MOST_BYTES = 100_000_000;

export async function addFiles(files: File[]): Promise<void> {
  for (const file of files) {
    if (file.size > MOST_BYTES) throw new Error(`${file.name} is larger than 100 MB; name it on the command line.`);
    await add("upload", { name: file.name, content: await inBase64(file) });
  }
}

function inBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read; name a folder on the command line.`));
    reader.readAsDataURL(file);
  });
}
