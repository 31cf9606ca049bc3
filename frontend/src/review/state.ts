// Where the reviewer is. Every step waits for the one before, so keys that are pressed quickly act on the right term.
import { batch, computed, signal } from "@preact/signals";
import { call, inTurns } from "../api";
import { reporting } from "../notices";
import { counted } from "../text";
import type { Action, Decided, Mark, Overview, Places, Reading, Rows, Tab, Target } from "./types";

export const overview = signal<Overview | null>(null);
export const tab = signal<Tab>("hidden");
export const query = signal("");
export const list = signal<Rows>({ first: 0, total: 0, rows: [] });
export const at = signal(0);
export const shown = signal<Places | Reading | null>(null);
export const markId = signal("");
export const selected = signal<Target | null>(null);
export const joining = signal<(Target & { isHere: boolean }) | null>(null);
export const isPreview = signal(false);
export const stage = signal<"reviewing" | "confirming" | "finished">("reviewing");
export const lastStep = signal("");
export const isBusy = computed(() => waiting.value > 0);

const waiting = signal(0);
const left: Partial<Record<Tab, number>> = {};
const inTurn = inTurns();

export const row = computed(() => list.value.rows[at.value - list.value.first]);
export const marks = computed(() => marksIn(shown.value));
export const mark = computed(() => marks.value.find((one) => one.id === markId.value));
export const target = computed<Target | undefined>(() => selected.value ?? mark.value);

function marksIn(view: Places | Reading | null): Mark[] {
  const parts = !view ? [] : "lines" in view ? view.lines : view.passages.flatMap((passage) => passage.fields);
  return parts.flatMap((part) => part.pieces).filter((piece) => typeof piece !== "string");
}

/** A step of the reviewer's, whose failure is shown at the foot of the page. */
function step<A extends unknown[]>(task: (...given: A) => unknown): (...given: A) => Promise<void> {
  return async (...given) => {
    waiting.value++;
    await reporting(inTurn(async () => task(...given)));
    waiting.value--;
  };
}

async function show(ownTab: Tab, wanted: number, wantedMark = ""): Promise<void> {
  const [counts, rows] = await Promise.all([
    call<Overview>("overview"),
    call<Rows>("rows", { tab: ownTab, query: query.peek(), at: wanted }),
  ]);
  const position = Math.max(0, Math.min(wanted, rows.total - 1));
  const id = rows.rows[position - rows.first]?.id;
  const request = typeof id === "number" ? call<Reading>("document", { number: id }) : undefined;
  const view = id === undefined ? null : await (request ?? call<Places>("places", { term: id }));
  const own = marksIn(view);
  left[ownTab] = position;
  getSelection()?.removeAllRanges();
  batch(() => {
    [overview.value, tab.value, list.value, at.value, shown.value] = [counts, ownTab, rows, position, view];
    const isThere = own.some((one) => one.id === wantedMark);
    markId.value = isThere ? wantedMark : ownTab === "documents" ? "" : (own[0]?.id ?? "");
    selected.value = null;
  });
}

export const openTab = step(async (name: Tab) => {
  const position = query.peek() ? undefined : left[name];
  query.value = "";
  await show(name, position ?? (name === "documents" ? (overview.peek()?.firstUnread ?? 0) : 0));
});
export const search = step(() => show(tab.peek(), 0));
export const goTo = step((position: number) => show(tab.peek(), position));
export const move = step((rows: number) => show(tab.peek(), at.peek() + rows));

export const openPlace = step(async (number: number, id: string) => {
  query.value = "";
  await show("documents", number, id);
});

export const moveMark = step((by: number, onlyDoubtful = false) => {
  const all = by > 0 ? marks.peek() : [...marks.peek()].reverse();
  const later = all.slice(all.findIndex((one) => one.id === markId.peek()) + 1);
  getSelection()?.removeAllRanges();
  selected.value = null;
  markId.value = later.find((one) => one.isDoubtful || !onlyDoubtful)?.id ?? markId.peek();
});

/** In a document, Enter says that it has been read. */
export const next = step(async () => {
  const id = row.peek()?.id;
  if (typeof id === "number") await call("mark_read", { number: id });
  await show(tab.peek(), at.peek() + 1);
});

const DONE = { keep: "Kept", hide: "Hid", join: "Joined", split: "Split off", read: "Read" };

function described({ action, text, isHere, places }: Decided): string {
  const where = action === "read" ? "" : isHere ? " in one document" : " everywhere";
  return `${DONE[action]} “${text}”${where}${places === undefined ? "" : `: ${counted(places, "place")}`}`;
}

async function send(action: Action, on: Target, isHere: boolean, other = ""): Promise<void> {
  const fields = { action, text: on.text, passage: isHere ? on.passage : null, other };
  lastStep.value = described(await call<Decided>("decide", fields));
  const goesOn = tab.peek() !== "documents" && !isHere && !selected.peek() && (action === "keep" || action === "hide");
  await show(tab.peek(), at.peek() + Number(goesOn), markId.peek());
}

export const decide = step(async (action: Action, isHere: boolean) => {
  const on = target.peek();
  if (!on) throw new Error("select some words first, or click a mark");
  if (action === "join") joining.value = { text: on.text, passage: on.passage, isHere };
  else await send(action, on, isHere);
});

export const join = step(async (other: string) => {
  const on = joining.peek();
  joining.value = null;
  if (on) await send("join", on, on.isHere, other);
});

export const undo = step(async () => {
  const undone = await call<Decided>("undo");
  lastStep.value = `Undone: ${described(undone)}`;
  const before = list.peek().rows[at.peek() - list.peek().first - 1];
  await show(tab.peek(), at.peek() - Number(before?.text.toLowerCase() === undone.text.toLowerCase()), markId.peek());
});

export const finish = step(async () => {
  await call("finish");
  stage.value = "finished";
});

export function noteSelection(): void {
  const selection = getSelection();
  const within = selection?.anchorNode?.parentElement?.closest<HTMLElement>("[data-passage]");
  const text = selection?.toString().trim();
  selected.value = within && text && !isPreview.peek() ? { text, passage: Number(within.dataset.passage) } : null;
}
