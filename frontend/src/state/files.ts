// The open rule and list files. Unsaved text is also kept in the browser, so that it outlives the page.
import { computed, signal } from "@preact/signals";
import { call, Refusal } from "../api";
import { notice, tell } from "../notices";
import { baseName } from "../text";
import type { Edits, OpenedFile, Place } from "../types";
import { session } from "./page";

/** `saved` and `version` are of the file as it was read. */
export type Buffer = OpenedFile & { saved: string; hasConflict?: boolean };

export const buffers = signal<Record<string, Buffer>>({});
export const activePath = signal("");
export const ownFiles = signal<string[]>([]);
export const revealed = signal<Place | null>(null);
/** Counts the times that the disk may have changed. */
export const diskRevision = signal(0);

export const isDirty = (buffer?: Buffer) => buffer !== undefined && buffer.text !== buffer.saved;
export const unsaved = computed(() => Object.values(buffers.value).filter((one) => isDirty(one) || !one.exists));

let latestEdits: Edits = {};
/** The same object for as long as the texts are the same. */
export const edits = computed(() => {
  const dirty = Object.values(buffers.value).filter(isDirty);
  const isSame =
    dirty.length === Object.keys(latestEdits).length && dirty.every((one) => latestEdits[one.path] === one.text);
  if (!isSame) latestEdits = Object.fromEntries(dirty.map((one) => [one.path, one.text]));
  return latestEdits;
});

const storageKey = (path: string) => `rulener unsaved 1|${session.peek().first}|${path}`;

function put(buffer: Buffer): void {
  const wasDirty = isDirty(buffers.peek()[buffer.path]);
  buffers.value = { ...buffers.peek(), [buffer.path]: buffer };
  try {
    if (isDirty(buffer)) localStorage.setItem(storageKey(buffer.path), JSON.stringify(buffer));
    else if (wasDirty) localStorage.removeItem(storageKey(buffer.path));
  } catch {
    const text = `The browser cannot keep ${baseName(buffer.path)}; save it before you close the page.`;
    notice.value = { text, isError: true };
  }
}

export function restoreUnsaved(): void {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(storageKey("")));
    const kept: Buffer[] = keys.map((key) => JSON.parse(localStorage[key]));
    buffers.value = Object.fromEntries(kept.map((buffer) => [buffer.path, buffer]));
  } catch {
    // A browser that keeps nothing has nothing to restore.
  }
}

const asRead = (file: OpenedFile): Buffer => ({ ...file, saved: file.text });

export async function open(path: string): Promise<void> {
  if (!buffers.peek()[path]) put(asRead(await call<OpenedFile>("open", { path })));
  activePath.value = path;
}

export async function reveal(place: Place): Promise<void> {
  await open(place.file);
  revealed.value = { ...place };
}

export function setText(path: string, text: string): void {
  const buffer = buffers.peek()[path];
  if (buffer && buffer.text !== text) put({ ...buffer, text });
}

/** Asks the server for a change to a file, and makes it in the editor, where it can be undone. */
export async function applyEdit(request: string, fields: object): Promise<void> {
  const before = edits.peek();
  const { path, text } = await call<{ path: string; text: string }>(request, { edits: before, ...fields });
  await open(path);
  if (edits.peek() !== before) throw new Error("The rules changed meanwhile; please try again.");
  setText(path, text);
}

/** Takes up what other programs wrote, unless the file also has unsaved text. */
export async function refresh(): Promise<void> {
  for (const { path, version, editable } of Object.values(buffers.peek())) {
    const file = editable && (await call<OpenedFile>("open", { path }).catch(() => null));
    const buffer = buffers.peek()[path];
    if (!file || buffer?.version !== version || file.version === version) continue;
    if (!file.exists || file.text === buffer.saved) put({ ...asRead(file), text: buffer.text });
    else if (!isDirty(buffer) || file.text === buffer.text) put(asRead(file));
    else put({ ...buffer, hasConflict: true });
  }
  diskRevision.value++;
}

export async function discard(path: string): Promise<void> {
  const buffer = buffers.peek()[path];
  if (buffer) put({ ...buffer, text: buffer.saved, hasConflict: false });
  await refresh();
}

let saving = Promise.resolve();

/** One at a time, as each save needs the version that the last one made. */
export function save(): Promise<void> {
  saving = saving.then(saveNow, saveNow);
  return saving;
}

async function saveNow(): Promise<void> {
  const files = unsaved.peek().map(({ path, text, version }) => ({ path, text, version }));
  try {
    for (const file of (await call<{ files: OpenedFile[] }>("save", { files })).files) {
      put({ ...asRead(file), text: buffers.peek()[file.path]?.text ?? file.text });
    }
  } catch (error) {
    const changed = error instanceof Refusal && buffers.peek()[error.changed ?? ""];
    if (changed) {
      put({ ...changed, hasConflict: true });
      activePath.value = changed.path;
    }
    throw error;
  }
  diskRevision.value++;
  if (files.length) tell(`Saved ${files.map((file) => file.path).join(" and ")}`);
}
