// Each tab follows the server: it asks for the versions of everything, and fetches what has changed.
import { batch, signal } from "@preact/signals";
import { call, inTurns, pause } from "../api";
import { reporting } from "../notices";
import type { Labels, Session, Versions } from "../types";
import { buffers, fetchFile } from "./buffers";
import { labels, session } from "./page";

// A request that waits for a change would hold one of the six connections that a browser allows for all its tabs.
const EVERY = 1000;

export const diskVersion = signal("");
/** Of the documents and their corrections. */
export const corpusVersion = signal("");
export const learningVersion = signal(0);

export function assign<T>(target: { value: T; peek(): T }, value: T): void {
  if (JSON.stringify(target.peek()) !== JSON.stringify(value)) target.value = value;
}

const inTurn = inTurns();

export const catchUpWithServer = () =>
  inTurn(async () => {
    const answer = await call<Session & { labels: Labels; versions: Versions }>("session");
    const { labels: known, versions, ...rest } = answer;
    batch(() => {
      assign(session, rest);
      assign(labels, known);
      [corpusVersion.value, learningVersion.value] = [versions.corpus, versions.learning];
    });
    const isDiskOther = versions.disk !== diskVersion.peek();
    for (const path of new Set([rest.root, ...Object.keys(buffers.peek()), ...Object.keys(versions.unsaved)])) {
      const buffer = buffers.peek()[path];
      const isBehind = !buffer || (versions.unsaved[path] ?? buffer.savedVersion) !== buffer.version;
      const isUnsent = buffer && buffer.text !== buffer.shared && !buffer.hasRival;
      if (isBehind || isUnsent || (isDiskOther && buffer.editable)) await reporting(fetchFile(path));
    }
    diskVersion.value = versions.disk;
  });

export async function followServer(): Promise<void> {
  const look = () => reporting(catchUpWithServer());
  addEventListener("focus", look);
  for (;;) {
    await pause(EVERY);
    if (!document.hidden) await look();
  }
}
