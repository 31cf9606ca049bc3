// What rulener/workbench/review.py sends.

export type Tab = "hidden" | "possible" | "documents";
export type Action = "keep" | "hide" | "join" | "split";

export type Overview = Record<Tab | "read" | "firstUnread" | "decided", number> & { output: string; decisions: string };

export type TermRow = {
  id: string;
  text: string;
  label: string;
  hue: number | null;
  reason: string;
  count: number;
  hidden: number;
  aliases: string[];
  isDoubtful: boolean;
  isDecided: boolean;
};
export type DocumentRow = { id: number; text: string; count: number; isRead: boolean };
export type Rows = { first: number; total: number; rows: (TermRow | DocumentRow)[] };

export type Mark = {
  id: string;
  passage: number;
  text: string;
  state: "hidden" | "kept" | "possible";
  alias: string;
  hue: number | null;
  reason: string;
  isDoubtful: boolean;
};
export type Piece = string | Mark;

export type Places = { lines: { name: string; document: number; pieces: Piece[] }[]; total: number };
export type Passage = { id: number; place: string; fields: { title: string; pieces: Piece[] }[] };
export type Reading = { name: string; passages: Passage[] };

export type Decided = { action: Action | "read"; text: string; isHere: boolean; places?: number };

/** What a key or a button acts on: a mark, or words that were selected. */
export type Target = Pick<Mark, "text" | "passage">;
