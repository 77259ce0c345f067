// What a strategy adds to a run: see redraft/records/sampling.py, plan.py and run.py.

interface Candidate {
  draft: string;
  assessment?: Assessment;
  chosen: boolean;
  reason?: string;
}
interface Tally {
  choices: { answer: string; replies: string[] }[];
  spoiled: string[];
  tie: boolean;
  outcome: string;
}
interface PlanStep {
  id: string;
  instruction: string;
  expected: string;
  depends_on: string[];
}
interface Plan {
  steps: PlanStep[];
  success_criteria: string[];
}
interface StepResult {
  step: string;
  status: "done" | "failed" | "skipped";
  detail: string;
  rounds: Round[];
  evidence: { quote: string; passage?: Passage }[];
}
interface Execution {
  plan: Plan;
  tally?: Tally;
  approved_by?: string;
  proposed?: Plan;
  results: StepResult[];
  calls: Call[];
}
interface Round {
  candidates: Candidate[];
  tally?: Tally;
}
interface Setup {
  strategy?: { kind: string };
}
interface Run {
  execution?: Execution;
  /** The batch and run in which each step is reviewed. */
  step_runs?: Record<string, [string, string]>;
  step_of?: { batch: string; run: string };
}
