// What the server sends (rulener/workbench/views.py). Offsets and columns count code points.

export type Range = { start: number; end: number };
export type Label = { label: string };
export type Span = Range & Label;
export type Mark = Span & { rule: string; values: string; isFact: boolean };
export type Excerpt = { before: string; text: string; after: string };
export type Mention = Span & Excerpt & { document: number; name: string; note: string; kind?: string } & Details;
type Details = { details?: string[]; isFact?: boolean };
export type Place = { file: string; line: number; column: number; length: number };
export type Rule = { name: string; place: Place; phase: string; priority: number };
export type Problem = { kind: "error" | "warning" | "example"; message: string; place: Place };
export type NameList = Label & { name: string; isOwn: boolean };
export type Counts = Label & Record<"correct" | "found" | "gold" | "precision" | "recall" | "f1", number>;
export type Edits = Record<string, string>;

/** `keys` has the label of each number key, or nothing. */
export type Labels = { keys: string[]; others: string[]; hues: Record<string, number> };
export type Versions = { disk: string; unsaved: Record<string, string>; corpus: string; learning: number };
export type Session = {
  first: string;
  root: string;
  documents: number;
  withGold: number;
  corrections: string;
  failure: string;
};

/** `text` is what all tabs show, and `saved` what is on disk. */
export type SharedFile = Record<"path" | "text" | "version" | "saved" | "savedVersion", string> &
  Record<"exists" | "editable" | "hasConflict", boolean> & { discarded: string | null };

export type TextDocument = Record<"number" | "position", number> &
  Record<"previous" | "next", number | null> &
  Record<"isCorrected" | "isAdded", boolean> & { name: string; text: string; gold: Span[] | null };
export type DocumentRow = { number: number; name: string; preview: string; entities: number | null; state: string };
export type Upload = {
  numbers: number[];
  failure: string;
  warnings: string[];
  columns: string[];
  needsEncoding: boolean;
};

export type Loaded = { marks: Mark[]; examples: number; lists: NameList[]; places: Record<string, Place> };
export type Check = {
  problems: Problem[];
  files: string[];
  labels: Labels;
  passage: [number, number];
  isWhole: boolean;
} & (Loaded | { marks?: undefined });

export type Comparison = Record<"gained" | "lost" | "changed", number> & {
  canCompare: boolean;
  listed: Mention[];
  here: (Span & { kind: string })[];
};
export type Scorecard = {
  documents: number;
  scores: Counts[];
  overall: Counts;
  facts: Counts[];
  values: Counts;
  unscored: Record<string, number>;
  renamed: Record<string, string>;
  mistakes: Mention[];
  hasMore: boolean;
};
export type Losing = { rule: string; example: Mention; isVetoed: boolean; lost: number; won: number };
export type Summary = Record<"done" | "total" | "document", number> & {
  totals: (Label & { count: number })[];
  /** With the last save, and then with the rules before a remedy. */
  comparisons: [Comparison, Comparison?];
  ofCorrections: Scorecard;
  ofFiles: Scorecard;
  losing: Losing[];
};

export type Rival = Label & { rule: Rule; reasons: string[]; text?: string };
export type Found = Mark & { text: string; source: Rule | null; evidence: [string, string][] };
/** Its label is the one that the span most likely wants. */
export type Answer = Span & {
  text: string;
  isFound: boolean;
  causes: string[];
  found: Found[];
  lists: string[];
  losers: Rival[];
  nearest: Rival[];
};

export type AtCursor = {
  start: number;
  suggestions: { text: string; kind: string; detail: string }[];
  description: string;
  definitions: Place[];
};

export type ProposedRule = Label &
  Record<"name" | "version" | "sentence" | "figures" | "pattern", string> & {
    state: "open" | "accepted" | "rejected";
    kind: "rule" | "veto" | "switch off";
    isEdited: boolean;
    /** With those that are dropped. */
    words: string[];
    dropped: string[];
    matches: (Excerpt & { verdict: string })[];
  };
export type Proposal = { rules: ProposedRule[]; canUse: boolean; notes: string[]; scores: Counts[] };
export type Learning = {
  task: string;
  version: number;
  progress: [string, number, number | null] | null;
  proposal?: Proposal | null;
};
