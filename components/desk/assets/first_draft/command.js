/** The one key that shows how the first draft came about, whichever strategy wrote it. */

import { formatCount } from "../shell/wording.js";
import { openCandidatesDialog, openVotesDialog } from "./candidates.js";
import { openPlanDialog } from "./plan.js";

/** @param {import("../shell/screen.js").Screen} screen @returns {Command} */
export function firstDraftCommand(screen) {
  const run = screen.desk.view?.run;
  const { candidates, tally } = run?.rounds[0] ?? {};
  const { execution, step_of: whole } = run ?? {};
  /** @type {(label: string, open: () => void) => Command} */
  const command = (label, open) => ({ key: "q", label, run: open });
  if (run && execution) return command("Plan", () => openPlanDialog(screen, run, execution));
  if (whole)
    return command("The whole piece", () =>
      screen.startSession({ ...screen.desk.session, batch: whole.batch }, whole.run),
    );
  if (tally) return command(tally.tie ? "Votes: a tie" : "Votes", () => openVotesDialog(screen, tally));
  if (candidates?.length)
    return command(formatCount(candidates.length, "candidate"), () =>
      openCandidatesDialog(screen, candidates),
    );
  return { ...command("Candidates, votes or plan", () => {}), disabled: true };
}
