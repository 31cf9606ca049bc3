import { signal } from "@preact/signals";

/** The server dropped the request for a later one. */
export class Superseded extends Error {}

export class Refusal extends Error {
  constructor(
    message: string,
    /** The file that has changed on disk, if that is the reason. */
    readonly changed?: string,
  ) {
    super(message);
  }
}

export class Disconnected extends Error {}

export const isConnected = signal(true);

/** Calls the method of this name in rulener/workbench/api.py. */
export async function call<T>(name: string, fields: object = {}): Promise<T> {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  const response = await fetch(`api/${name}${location.search}`, request).catch(() => null);
  isConnected.value = response !== null && response.status !== 403;
  if (!response || !isConnected.peek()) throw new Disconnected("The workbench has stopped.");
  const result = await response.json().catch(() => ({ error: "rulener failed; its terminal says why" }));
  if (result.superseded) throw new Superseded();
  if (result.error) throw new Refusal(result.error, result.changed);
  return result;
}

export const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Gives each run of a task a way to ask whether it is still the latest. */
export function latestOnly(): () => () => boolean {
  let latest = 0;
  return () => {
    const own = ++latest;
    return () => own === latest;
  };
}
