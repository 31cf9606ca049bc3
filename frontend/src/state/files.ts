// What the user does with files: opening, saving, discarding, and choosing between two versions.
import { signal } from "@preact/signals";
import { call } from "../api";
import { tell } from "../notices";
import { baseName } from "../text";
import type { Place, SharedFile } from "../types";
import { type Buffer, buffers, change, fetchFile, follow, inTurn, send, setText, unsaved } from "./buffers";

export const activePath = signal("");
export const ownFiles = signal<string[]>([]);
export const revealed = signal<Place | null>(null);

export async function open(path: string): Promise<void> {
  if (!buffers.peek()[path]) await fetchFile(path);
  activePath.value = path;
}

export async function reveal(place: Place): Promise<void> {
  await open(place.file);
  revealed.value = { ...place };
}

/** The text that this tab's conflicts with, and whose it is. */
export function otherVersion(buffer?: Buffer): { text: string; where: string } | null {
  if (buffer?.hasRival) return { text: buffer.shared, where: "in another tab" };
  return buffer?.hasConflict ? { text: buffer.saved, where: "on disk" } : null;
}

/** A write of what this tab shows. Whether it is done or refused, the tab then has the server's version. */
const write = (paths: string[], request: () => Promise<unknown>) =>
  inTurn(async () => {
    for (const path of paths) await send(path);
    try {
      await request();
    } finally {
      for (const path of paths) follow(await call<SharedFile>("open", { path }));
    }
  });

export const discard = (path: string) =>
  write([path], () => call("discard", { path, version: buffers.peek()[path]?.version }));

export async function keepMine({ path, hasRival, savedVersion }: Buffer): Promise<void> {
  change(path, { hasRival: false });
  await write([path], async () => hasRival || call("overrule_disk", { path, version: savedVersion }));
}

export async function takeOther({ path, hasRival, shared }: Buffer): Promise<void> {
  if (!hasRival) return discard(path);
  change(path, { hasRival: false });
  setText(path, shared);
}

export async function save(): Promise<void> {
  const paths = unsaved.peek().map((buffer) => buffer.path);
  try {
    await write(paths, async () => {
      const undecided = paths.find((path) => otherVersion(buffers.peek()[path]));
      if (undecided) throw new Error(`There are two versions of ${baseName(undecided)}; choose one first.`);
      await call("save", { versions: Object.fromEntries(paths.map((path) => [path, buffers.peek()[path]?.version])) });
    });
  } finally {
    activePath.value = paths.find((path) => otherVersion(buffers.peek()[path])) ?? activePath.peek();
  }
  if (paths.length) tell(`Saved ${paths.join(" and ")}`);
}
