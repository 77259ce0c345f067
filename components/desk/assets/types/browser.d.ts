// What the server sends: see services/desk/views.py and redraft/records. A missing value is left out.

type Verdict = "pass" | "fail" | "unknown";
type HumanVerdict = "pass" | "fail";
/** Run id and round number. */
type Ref = [string, number];
/** Start and end in the earlier text, then in the later one, in code points. */
type Change = [number, number, number, number];

interface ReviewSession {
  batch: string;
  mode: string;
  order: string;
  reviewer: string;
}
/** What the Streamlit page passes to `mount`. */
interface PageData {
  batches: string[];
  reviewer: string;
  scope: string;
  /** Null while sign-in is off. */
  role: "viewer" | "reviewer" | "admin" | null;
}
interface Source {
  text: string;
  id?: string;
}
interface Task {
  prompt?: string;
  sources: Source[];
  constraints: {
    min_words?: number;
    max_words?: number;
    required_terms?: string[];
    banned_terms?: string[];
    terminology?: Record<string, string>;
    required_sections?: string[];
    json_schema?: object;
    must_cite?: boolean;
  };
}
interface Passage {
  source: number;
  start: number;
  end: number;
}

interface Finding {
  problem?: string;
  criterion?: string;
  quote?: string;
  start?: number;
  end?: number;
  evidence?: string;
  passage?: Passage;
  severity?: number;
  blocking: boolean;
  fix?: string;
  replacement?: string;
  strength?: "contradicted" | "absent" | "doubt";
  found_by?: string;
  unverified?: string;
  stale: boolean;
  changed_from?: string;
  /** These two only on a finding that is open in a final text. */
  key?: string;
  origin?: [number, number];
}
interface CriterionResult {
  criterion: string;
  verdict: Verdict;
  score?: number;
  blocking: boolean;
  note?: string;
}
interface Vote {
  critic: string;
  model: string;
  verdict: Verdict;
  score?: number;
  critique?: string;
  error?: string;
  raw_reply?: string;
}
interface Claim {
  text: string;
  verdict: "supported" | "unsupported" | "no_claim" | "unknown";
  passage?: Passage;
  note?: string;
}
interface OutsideRun {
  name: string;
  exit_code?: number;
  output: string;
  seconds: number;
}
interface JudgePick {
  first: "old" | "new";
  winner: "old" | "new" | "tie" | "unknown";
  note?: string;
  raw_reply?: string;
}
interface Assessment {
  votes: Vote[];
  claims: Claim[];
  outside: OutsideRun[];
  scores: number[];
  verdict?: Verdict;
  score?: number;
  reason?: string;
  critique?: string;
  criteria: CriterionResult[];
  findings: Finding[];
  preserve: string[];
  missing: string[];
  confirmed_by?: string;
  raw_reply?: string;
  error?: string;
}
interface Call {
  role: string;
  model: string;
  seconds: number;
  input_tokens?: number;
  output_tokens?: number;
  cost?: number;
}
interface SentBack {
  reviewer: string;
  note?: string;
  findings: Finding[];
  false_alarms: Finding[];
}
interface Round {
  number: number;
  draft: string;
  parent?: number;
  assessment?: Assessment;
  assessment_id?: string;
  assessed_again?: number;
  dismissed: number[];
  kept: boolean;
  gate?: string;
  regression: boolean;
  picks: JudgePick[];
  author?: string;
  sent_back?: SentBack;
  on_request: boolean;
  targets: number[];
  resolved: number[];
  persists: number[];
  came_back: number[];
  declined: { finding: number; reason: string }[];
  change_ratio?: number;
  calls: Call[];
}
interface Setup {
  rubric: string;
  rubric_version: string;
  max_revisions: number;
  models: Record<string, string>;
  prompts: Record<string, string>;
  scripted: boolean;
  scope?: string;
  max_tokens?: number;
  max_cost?: number;
  max_seconds?: number;
  release?: string;
  gate?: string;
  quorum?: number;
  outside_checks: Record<string, string>;
  warnings: string[];
}
interface Decision {
  id: string;
  run: string;
  round: number;
  reviewer: string;
  action: string;
  question: string;
  verdict?: HumanVerdict;
  note?: string;
  score?: number;
  scores?: Record<string, number>;
  severity?: number;
  finding?: number;
  quote?: string;
  start?: number;
  end?: number;
  text?: string;
  original?: number;
  version?: number;
  waiver?: string;
  mended?: string[];
  supersedes?: string;
  assessment?: string;
  time?: string;
  seconds?: number;
  blind?: boolean;
  model_labelled?: boolean;
}
interface Run {
  id: string;
  title: string;
  stamp?: string;
  task: Task;
  rounds: Round[];
  decisions: Decision[];
  critic?: string;
  trust?: { status: string; label: string; sentence: string };
  setup?: Setup;
  stop?: { reason: string; detail?: string; calls: Call[] };
  stop_label?: string;
  final?: number;
}
interface Comparison {
  changes: Change[];
  rows: Change[];
}
interface Caution {
  message: string;
  change?: number;
}
interface Proof {
  comparison: Comparison;
  cautions: Caution[];
  open: Finding[];
  checks: string[];
  proposal?: string;
  left: number[];
}
interface Merged {
  text: string;
  clashes: [string, string][];
  comparison: Comparison;
}
interface WaitingAudit {
  sample: "final" | "first";
  drafts: number;
}
interface BrokenOff {
  decision: string;
  run: string;
  title: string;
  reason: string;
}
interface Item {
  proof?: Proof;
  ref: Ref;
  position?: number;
  previous?: Ref;
  next?: Ref;
  against?: number;
  comparison?: Comparison;
}
interface Items {
  at?: Ref;
  ahead: Ref[];
  items: Item[];
  runs: Run[];
  total: number;
  done: number;
  undoable: Decision[];
  can_revise: boolean;
  damage?: string;
  passed_over: number;
  rationed: boolean;
  audit?: WaitingAudit;
  present: [string, string][];
  broken_off: BrokenOff[];
}

/** What is on screen. `other` is the version beside the judged one. */
interface View {
  item: Item;
  run: Run;
  round: Round;
  other?: Round;
  comparison?: Comparison;
  finding?: number;
  change?: number;

  /** The run has gained rounds, which are shown once that would interrupt nothing. */
  outdated?: boolean;
  /** When it took the place of an earlier state of the same run. */
  changedAt?: number;
}
/** What is on screen in Edit mode. */
interface EditView extends View {
  copy: import("../editing/copy.js").Copy;
  unfolded?: boolean;
}
/** What waits in the outbox: a decision, or a report that an item was painted. */
interface OutboxEntry {
  id: string;
  order: number;
  session: ReviewSession;
  decision?: Decision;
  painted?: { run: string; round: number; time: string; known: string[] };
  title?: string;
  /** Where the browser keeps unsaved work that the decision settles. */
  autosave?: string;
}
interface DecisionEntry extends OutboxEntry {
  decision: Decision;
  refused?: string;
  stale?: boolean;
}
/** A text as it would go out. `which` tells it from another in a choice. */
interface FinalText {
  which: string;
  run: string;
  title: string;
  original: number;
  text: string;
  mended: string[];
}
/** Something a person can do, by key or by mouse. `repeats` lets a held key do it again. */
interface Command {
  key: string;
  label: string;
  run: () => void;
  repeats?: boolean;
  /** It records something, so a double click or a bounced key must do it only once. */
  decides?: boolean;
  disabled?: boolean;
}
type Child = Node | string | number | false | null | undefined | Child[];
