// The open rule and list files. The server has the text that all tabs share, and this tab's typing is sent to it.
import { computed, signal } from "@preact/signals";
import { call, inTurns, pause } from "../api";
import { reporting, tell } from "../notices";
import { baseName, merged } from "../text";
import type { Edits, SharedFile } from "../types";
import { recover, stash } from "./stash";

const TYPING_PAUSE = 150;

/** `text` is this tab's. With `hasRival`, another tab has changed the same lines, and the user has yet to choose. */
export type Buffer = SharedFile & { shared: string; sent?: string; hasRival?: boolean };

export const buffers = signal<Record<string, Buffer>>({});
export const isDirty = (buffer?: Buffer) => buffer !== undefined && buffer.text !== buffer.saved;
export const unsaved = computed(() => Object.values(buffers.value).filter((one) => isDirty(one) || !one.exists));
export const texts = () => Object.fromEntries(Object.values(buffers.peek()).map((one) => [one.path, one.text]));

/** Of these texts, those that are not on disk. It stays the same object for as long as they are the same. */
export function editsOf(wanted: (buffer: Buffer) => string | undefined) {
  let latest: Edits = {};
  return computed(() => {
    const pairs = Object.values(buffers.value).map((one) => [one.path, wanted(one) ?? one.saved, one.saved] as const);
    const dirty = pairs.filter(([, text, saved]) => text !== saved);
    const isSame = dirty.length === Object.keys(latest).length && dirty.every(([path, text]) => latest[path] === text);
    if (!isSame) latest = Object.fromEntries(dirty);
    return latest;
  });
}

export const edits = editsOf((buffer) => buffer.text);

/** Requests about files take turns, as each needs the version that the last one made. */
export const inTurn = inTurns();

export function change(path: string, fields: Partial<Buffer>): void {
  const buffer = { ...buffers.peek()[path], ...fields } as Buffer;
  buffers.value = { ...buffers.peek(), [path]: buffer };
  const { text, shared, sent = shared } = buffer;
  stash(path, text === shared ? null : { path, text, bases: buffer.hasRival ? [] : [shared, sent] });
}

export function setText(path: string, text: string): void {
  if (buffers.peek()[path]?.text === text) return;
  change(path, { text });
  void reporting(pause(TYPING_PAUSE).then(() => inTurn(() => send(path))));
}

export async function send(path: string): Promise<void> {
  for (let buffer = buffers.peek()[path]; buffer && !buffer.hasRival; buffer = buffers.peek()[path]) {
    const { version, text } = buffer;
    if (text === buffer.shared) return;
    change(path, { sent: text });
    const { isKept, file } = await call<{ isKept: boolean; file: SharedFile }>("edit", { path, version, text });
    if (isKept) change(path, { shared: text });
    follow(file);
  }
}

/** Takes up the server's version, and keeps what was typed here meanwhile. */
export function follow(file: SharedFile): void {
  const { path } = file;
  const old = buffers.peek()[path];
  if (!old) {
    first(file);
    return;
  }
  const isDeleted = old.exists && !file.exists;
  const text = isDeleted ? old.text : merged(old.shared, old.text, file.text);
  const hasRival = old.text !== file.text && (text === null || old.hasRival);
  change(path, { ...file, shared: file.text, sent: undefined, text: hasRival ? old.text : (text ?? ""), hasRival });
  if (file.discarded === old.text && old.discarded !== old.text && file.text !== old.text) {
    tell(`The unsaved text of ${baseName(path)} was discarded. “Undo discard” brings it back.`);
  }
}

function first(file: SharedFile): void {
  const { path } = file;
  change(path, { ...file, shared: file.text });
  recover(path, ({ text, saved, bases = [saved] }) => {
    if (text === file.text) return true;
    if (buffers.peek()[path]?.text !== file.text) return false; // One at a time.
    change(path, { text, hasRival: !bases.includes(file.text) });
    return true;
  });
}

export const fetchFile = (path: string) =>
  inTurn(async () => {
    follow(await call<SharedFile>("open", { path }));
    await send(path);
  });
