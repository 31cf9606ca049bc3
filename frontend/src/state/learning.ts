// The proposal under review. It is the server's, so each decision is made there and all tabs show the result.
import { batch, effect, signal, untracked } from "@preact/signals";
import { call, inTurns, pause } from "../api";
import { reasonOf, reporting, tell } from "../notices";
import { baseName, counted } from "../text";
import type { Learning, Proposal } from "../types";
import { save } from "./files";
import { catchUpWithServer, learningVersion } from "./following";
import { rulesPanel } from "./page";

const PROGRESS_EVERY = 300;

export const proposal = signal<Proposal | null>(null);
export const progress = signal<Learning["progress"]>(null);
/** The long task that is running, whichever tab started it. */
export const task = signal("");
export const failure = signal("");
/** Patterns that have been typed and not yet tried, by rule. They outlive a visit to another panel. */
export const untried = signal<Record<string, string | undefined>>({});

let [version, waiting] = [-1, 0];
const [fetchInTurn, inTurn] = [inTurns(), inTurns()];

const refresh = () =>
  fetchInTurn(async () => {
    const state = await call<Learning>("learning", { version });
    version = state.version;
    batch(() => {
      [task.value, progress.value] = [state.task, state.progress];
      if (state.proposal !== undefined) proposal.value = state.proposal;
    });
  });

export async function followLearning(): Promise<void> {
  effect(() => {
    if (learningVersion.value !== version) untracked(() => void reporting(refresh()));
  });
  for (;;) {
    await pause(PROGRESS_EVERY);
    if (waiting || task.peek()) await refresh().catch(() => {});
  }
}

/** Requests take turns, so that each sees the result of the last, however fast the clicks come. */
const acting = (work: () => Promise<unknown>) =>
  inTurn(async () => {
    failure.value = "";
    waiting++;
    await work().catch((error) => (failure.value = reasonOf(error)));
    waiting--;
    await refresh();
  });

const asShown = (name: string) => ({ name, version: proposal.peek()?.rules.find((one) => one.name === name)?.version });

export function typePattern(name: string, pattern: string | undefined): void {
  untried.value = { ...untried.peek(), [name]: pattern };
}

export const learn = (raw: boolean) =>
  acting(async () => {
    await save();
    untried.value = {};
    await call("learn", { raw });
  });

export const tryPattern = (name: string, pattern: string) =>
  acting(() => call("try_pattern", { ...asShown(name), pattern }).then(() => typePattern(name, undefined)));

export const decide = (name: string, decision: "accept" | "reject" | "undo") =>
  acting(() => call("decide", { ...asShown(name), decision }).then(() => typePattern(name, undefined)));

export const dropWord = (name: string, word: string, isDropped: boolean) =>
  acting(() => call("drop_word", { name, word, is_dropped: isDropped }));

export const stop = () => call("stop_learning");
/** It waits for the decisions that are on their way, but not for a trial, which may never end. */
export const close = () => (task.peek() ? call("close_proposal") : acting(() => call("close_proposal")));

export const takeUp = () =>
  acting(async () => {
    const changed = proposal.peek()?.rules.find((rule) => untried.peek()[rule.name] !== undefined);
    if (changed) throw new Error(`You have changed ${changed.name}; try the change or undo it first.`);
    await save();
    const { rules, path } = await call<{ rules: number; path: string }>("use_learned");
    await catchUpWithServer();
    rulesPanel.value = "Changes";
    const name = baseName(path);
    tell(`Wrote ${counted(rules, "rule")} to ${name}, which imports yours. From now on, use -r ${name}`);
  });
