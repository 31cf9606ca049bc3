// The message at the foot of the page.
import { signal } from "@preact/signals";
import { Disconnected, Superseded } from "./api";

export type Notice = { text: string; isError: boolean };
export const notice = signal<Notice | null>(null);

export function tell(text: string): void {
  const own = { text, isError: false };
  notice.value = own;
  setTimeout(() => {
    if (notice.value === own) notice.value = null;
  }, 7000);
}

/** Empty where there is nothing to say, or the page already says it. */
export function reasonOf(error: unknown): string {
  if (error instanceof Superseded || error instanceof Disconnected) return "";
  return error instanceof Error ? error.message : String(error);
}

export async function reporting(work: Promise<unknown>): Promise<void> {
  try {
    await work;
  } catch (error) {
    if (reasonOf(error)) notice.value = { text: reasonOf(error), isError: true };
  }
}
