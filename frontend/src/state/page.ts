import { signal } from "@preact/signals";
import type { Labels, Session } from "../types";

export const session = signal<Session>({
  first: "",
  root: "",
  documents: 0,
  withGold: 0,
  corrections: "",
  failure: "",
});
export const rulesPanel = signal("Problems");
export const textPanel = signal("Ask");

export const labels = signal<Labels>({ keys: [], others: [], hues: {} });
export const hueOf = (label: string) => labels.value.hues[label] ?? UNKNOWN_HUE;
/** Of a search's matches, and of labels that the rules no longer have. */
const UNKNOWN_HUE = 95;

/** How many items a list gets with each "Show more". */
export const PAGE = 200;
