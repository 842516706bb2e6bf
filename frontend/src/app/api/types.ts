// What the server says and takes, as arde/app/api.py and edits.py declare it.

import type { Option } from "../../ui/controls";

export type Sentiment = "negative" | "neutral" | "positive";
export type Kind = "complaint" | "praise" | "request";

/** Null leaves a choice to be found. For a column, "" says that there is none. */
export interface Layout {
  text_columns: string[] | null;
  sheet: string | null;
  header_row: number | null;
  encoding: string | null;
  model: string | null;
  date_column: string | null;
  date_order: string | null;
  rating_column: string | null;
  rating_scale: string | null;
  group_column: string | null;
  keep_personal_data: boolean | null;
}

export interface Question {
  field: keyof Layout;
  message: string;
  options: Option[];
}

export interface Preview {
  layout: Layout;
  columns: string[];
  rows: string[][];
  sheets: string[];
  models: Option[];
  language: string | null;
  question: Question | null;
  error: string | null;
  notes: string[];
}

export interface ProjectFile {
  id: number;
  name: string;
  bytes: number;
  added: string;
  /** Null while it waits for a run. */
  rows: number | null;
}

export interface Progress {
  state: "running" | "cancelled" | "failed";
  stage: string;
  done: number | null;
  seconds_left: number | null;
  note: string;
  coding: { afresh: boolean } | null;
}

export interface Endpoint {
  address: string;
  model: string;
  budget: number | null;
  context: number | null;
}

export interface Coder {
  endpoint: Endpoint | null;
  has_key: boolean;
  missing: string | null;
}

export interface Plan {
  model: string;
  host: string;
  reviews: number;
  tokens: number;
  past_budget: number;
}

export interface Project {
  id: string;
  name: string;
  changed: string;
  revision: number;
  ready: boolean;
  reviews: number;
  files: ProjectFile[];
  layout: Layout;
  run: Progress | null;
  error: string | null;
}

export interface TreeNode {
  id: string;
  name: string;
  kind: "theme" | "problem" | "request";
  reviews: number;
  praise: number;
  added: number;
  ignored: boolean;
  suggested: boolean;
  general: boolean;
  definition: string | null;
  checked: { count: number; low: number; high: number } | null;
  children: TreeNode[];
}

export interface News {
  files: string[];
  reviews: number;
  repeated: number;
  shifts: { id: string; name: string; before: number; after: number }[];
}

export interface Tree {
  revision: number;
  reviews: number;
  unplaced: number;
  themes: TreeNode[];
  news: News | null;
  coded_by: string[];
  offline: number;
  undo: string | null;
  redo: string | null;
  created: string[];
}

export interface Quote {
  /** Null for a search's match in which no opinion was found. */
  finding: number | null;
  row: number;
  text: string;
  aspect: string;
  sentiment: Sentiment;
  request: boolean;
  theme: string | null;
  problem: string | null;
  pinned: boolean;
  corrected: boolean;
}

export interface QuoteQuery {
  id?: string | null;
  kind?: Kind | null;
  unplaced?: boolean;
  rows?: readonly number[];
  words?: string;
  order?: string;
  offset?: number;
  limit?: number;
}

export interface Quotes {
  total: number;
  reviews: number;
  quotes: Quote[];
}

export interface Review {
  row: number;
  texts: {
    column: string | null;
    parts: { text: string; findings: number[]; left_out: boolean }[];
  }[];
  cells: Record<string, string>;
  quotes: Quote[];
}

export interface Step {
  words: string;
  time: string;
  undone: boolean;
}

export interface Suggestion {
  key: string;
  kind: "merge" | "doubtful" | "unplaced" | "drop";
  question: string;
  problems: string[];
  quotes: Quote[];
}

export interface Sample {
  id: string;
  seed: number;
  quotes: Quote[];
}

export interface Matches {
  exact: Quotes;
  near: Quotes;
}

export interface Sides {
  name: string;
  options: Option[];
}

export interface Side {
  name: string;
  reviews: number;
  complaining: number;
  rating: number | null;
  nps: number | null;
}

/** Side b less side a. The last three add up to `gap`. */
export interface Gap {
  gap: number;
  clear: boolean;
  problems: number;
  mix: number;
  rest: number;
}

export interface ComparedProblem {
  id: string;
  theme: string;
  /** Null for the theme's complaints that fit no problem. */
  problem: string | null;
  rows_a: number[];
  rows_b: number[];
  share_a: number;
  share_b: number;
  difference: number;
  clear: boolean;
  rating_part: number | null;
}

export interface Comparison {
  a: Side;
  b: Side;
  held_equal: string[];
  scale: { unit: "star" | "point" | "share" } | null;
  rating: Gap | null;
  nps: Gap | null;
  problems: ComparedProblem[];
  notes: string[];
}

export type ExportKind = "report" | "workbook" | "codebook" | "results" | "training";

export interface Export {
  url: string;
  name: string;
  revision: number;
}

export type Edit =
  | { op: "rename"; id: string; name: string }
  | { op: "merge" | "accept"; ids: string[] }
  | { op: "split"; id: string }
  | { op: "move"; id: string; theme: string }
  | { op: "ignore"; id: string; ignored: boolean }
  | {
      op: "add";
      name: string;
      theme: string | null;
      definition?: string | null;
      examples?: string[];
      findings?: number[];
      rejected?: number[];
    }
  | { op: "addtheme"; name: string }
  | { op: "assign"; findings: number[]; problem: string | null }
  | { op: "correct"; findings: number[]; sentiment: Sentiment }
  | { op: "decide"; key: string; accept: boolean; findings: number[] | null }
  | { op: "check"; id: string; seed: number; answers: (boolean | null)[] };
