// Text that has not reached the server yet. The browser keeps it, under a key that is this tab's alone.
import { notice } from "../notices";
import { baseName } from "../text";
import { session } from "./page";

/** `bases` are the server's texts that this one may go on from. An earlier release kept just `saved`. */
export type Stashed = { path: string; text: string; bases?: string[]; saved?: string };

const TAB = crypto.randomUUID();
const prefix = () => `rulener unsaved 1|${session.peek().first}|`;

export function stash(path: string, kept: Stashed | null): void {
  const key = `${prefix()}${path}|${TAB}`;
  try {
    if (kept) localStorage.setItem(key, JSON.stringify(kept));
    else localStorage.removeItem(key);
  } catch {
    if (kept) notice.value = { text: `The browser cannot keep ${baseName(path)}; save it soon.`, isError: true };
  }
}

/** What other pages left for this file. It is forgotten once `take` says that it has it. */
export function recover(path: string, take: (kept: Stashed) => boolean): void {
  try {
    for (const key of Object.keys(localStorage).filter((one) => one.startsWith(prefix()) && !one.endsWith(TAB))) {
      const kept: Stashed = JSON.parse(localStorage[key]);
      if (kept.path === path && take(kept)) localStorage.removeItem(key);
    }
  } catch {
    // A browser that keeps nothing has nothing to give back.
  }
}
