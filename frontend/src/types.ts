// What the server sends (rulener/workbench/views.py). Offsets and columns count code points.

export type Range = { start: number; end: number };
export type Label = { label: string; hue: number };
export type Span = Range & Label;
export type Mark = Span & { rule: string; values: string; isFact: boolean };
export type Excerpt = { before: string; text: string; after: string };
export type Mention = Span & Excerpt & { document: number; note: string; kind?: string };
export type Place = { file: string; line: number; column: number; length: number };
export type Rule = { name: string; place: Place; phase: string; priority: number };
export type Problem = { kind: "error" | "warning" | "example"; message: string; place: Place };
export type NameList = Label & { name: string; isOwn: boolean };
export type Counts = Label & Record<"correct" | "found" | "gold" | "precision" | "recall" | "f1", number>;
export type Edits = Record<string, string>;

export type Session = { first: string; root: string; documents: number; corrections: string };
export type OpenedFile = { path: string; text: string; version: string; exists: boolean; editable: boolean };
export type Gold = { gold: Span[] | null; isCorrected: boolean };
export type TextDocument = Gold & { number: number; name: string; text: string };
export type DocumentRow = { number: number; name: string; preview: string; entities: number | null; hasGold: boolean };

export type Loaded = { marks: Mark[]; examples: number; labels: Label[]; lists: NameList[] };
export type Check = { problems: Problem[]; files: string[]; passage: [number, number]; isWhole: boolean } & (
  | Loaded
  | { marks?: undefined }
);

export type Summary = Record<"done" | "total" | "gained" | "lost" | "scored", number> & {
  labels: (Label & { count: number })[];
  canCompare: boolean;
  changes: Mention[];
  scores: Counts[];
  overall: Counts;
  unscored: Record<string, number>;
  mistakes: Mention[];
};

export type Rival = Label & { rule: Rule; reasons: string[]; text?: string };
export type Found = Mark & { text: string; source: Rule | null; evidence: [string, string][] };
export type Answer = Range & {
  text: string;
  isFound: boolean;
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

export type ProposedRule = Label & {
  name: string;
  pattern: string;
  words: string[];
  evidence: string;
  isVeto: boolean;
  hasList: boolean;
  isAccepted: boolean;
  isEdited: boolean;
  matches: (Excerpt & { soft_label: number })[];
};
export type Proposal = { rules: ProposedRule[]; isLabelled: boolean; notes: string[]; scores: Counts[] };
export type Learning = {
  isRunning: boolean;
  progress: [string, number, number | null] | null;
  proposal: Proposal | null;
};
