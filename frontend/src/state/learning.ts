import { signal } from "@preact/signals";
import { call, pause } from "../api";
import { reasonOf, tell } from "../notices";
import { baseName, counted } from "../text";
import type { Learning, Proposal } from "../types";
import { save } from "./files";
import { catchUpWithServer } from "./following";
import { rulesPanel } from "./page";

export const proposal = signal<Proposal | null>(null);
export const progress = signal<Learning["progress"]>(null);
export const isBusy = signal(false);
export const failure = signal("");
/** Changes that have not been tried yet, by rule. They outlive a visit to another tab. */
export const untried = signal<Record<string, { pattern: string; words: string[] } | undefined>>({});

/** Shows the progress of a request until it is done. */
async function watching(work: () => Promise<void>): Promise<void> {
  if (isBusy.peek()) return;
  [isBusy.value, failure.value, progress.value] = [true, "", null];
  let isDone = false;
  const watch = async () => {
    for (await pause(250); !isDone; await pause(250)) progress.value = (await call<Learning>("learning")).progress;
  };
  watch().catch(() => {}); // The work fails for the same reason, and says so.
  try {
    await work();
  } catch (error) {
    failure.value = reasonOf(error);
  }
  isDone = true;
  isBusy.value = false;
}

export const learn = (raw: boolean) =>
  watching(async () => {
    await save();
    [proposal.value, untried.value] = [null, {}];
    proposal.value = await call<Proposal>("learn", { raw });
  });

/** Learning goes on while the page reloads. */
export const followLearning = () =>
  watching(async () => {
    let state = await call<Learning>("learning");
    for (; state.isRunning; state = await call<Learning>("learning")) await pause(500);
    proposal.value = state.proposal;
  });

export async function stop(): Promise<void> {
  await call("stop_learning");
  proposal.value = null;
}

export const review = (request: "decide" | "edit_proposed", fields: { name: string; [more: string]: unknown }) =>
  watching(async () => {
    proposal.value = await call<Proposal>(request, fields);
    untried.value = { ...untried.peek(), [fields.name]: undefined };
  });

export const takeUp = () =>
  watching(async () => {
    const changed = proposal.peek()?.rules.find((rule) => rule.isEdited || untried.peek()[rule.name]);
    if (changed) throw new Error(`You have changed ${changed.name}; accept or reject it first.`);
    const { rules, path } = await call<{ rules: number; path: string }>("use_learned");
    proposal.value = null;
    await catchUpWithServer();
    rulesPanel.value = "Changes";
    tell(
      `Wrote ${counted(rules, "rule")} to ${baseName(path)}, which imports yours. From now on, use -r ${baseName(path)}`,
    );
  });
