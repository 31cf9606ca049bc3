// Which panels are open, and the message at the foot of the page.
import { signal } from "@preact/signals";
import type { Session } from "../types";

export const session = signal<Session>({ first: "", root: "", documents: 0, corrections: "" });
export const rulesPanel = signal("Problems");
export const textPanel = signal("Ask");
