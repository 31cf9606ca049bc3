import { signal } from "@preact/signals";

/** The server dropped the request for a later one. */
export class Superseded extends Error {}

export class Disconnected extends Error {}

export const isConnected = signal(true);

/** Calls the method of this name in the page's `PageApi` (rulener/workbench/server.py). */
export async function call<T>(name: string, fields: object = {}): Promise<T> {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  const response = await fetch(`api/${name}${location.search}`, request).catch(() => null);
  isConnected.value = response !== null && response.status !== 403;
  if (!response || !isConnected.peek()) throw new Disconnected("The workbench has stopped.");
  const result = await response.json().catch(() => ({ error: "rulener failed; its terminal says why" }));
  if (result.superseded) throw new Superseded();
  if (result.error) throw new Error(result.error);
  return result;
}

export const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Runs tasks one after the other, whether or not they fail. */
export function inTurns(): <T>(task: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task, task);
    last = result;
    return result;
  };
}

/** Gives each run of a task a way to ask whether it is still the latest. */
export function latestOnly(): () => () => boolean {
  let latest = 0;
  return () => {
    const own = ++latest;
    return () => own === latest;
  };
}
