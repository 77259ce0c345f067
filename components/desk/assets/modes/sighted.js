/** What Label and Edit share: the run is shown whole, with its versions, critique and history. */

import { drawComments } from "../comments/margin.js";
import { markingCommands } from "../labelling/marks.js";
import { drawVerdictButtons, verdictCommands } from "../labelling/verdict_commands.js";
import { drawRunBar } from "../reading/run_bar.js";
import { drawRunDetails } from "../reading/run_details.js";
import { drawHistory } from "../saving/history.js";
import { refOf } from "../saving/ledger.js";
import { isHash } from "../shell/wording.js";
import { defaults } from "./defaults.js";

/** @param {DeskDecision} decision @param {string} [title] */
const nameItem = (decision, title) =>
  `v${refOf(decision)[1]} of ${title ?? (isHash(decision.run) ? "an earlier run" : decision.run)}`;

/**
 * Returns the number after `current`, or the first again after the last.
 * @param {number[]} numbers @param {number} [current]
 */
export const nextInTurn = (numbers, current) =>
  numbers[(numbers.indexOf(Number(current)) + 1) % numbers.length];

/** @satisfies {Partial<Mode>} */
export const sighted = {
  ...defaults,
  openToViewers: true,
  linksToRuns: true,
  tools: ["sources", "markup", "comment", "history", "link", "help"],
  // Where items are shared out, the server names a next one only if it sent both together.
  nextItem: (queue, item) => item.next ?? (queue.rationed ? queue.upcoming(item.ref) : undefined),

  regions: {
    run: drawRunBar,
    comments: drawComments,
    history: drawHistory,
    runDetails: drawRunDetails,
    answers: drawVerdictButtons,
  },
  itemData: ({ run, round }) => ({ run: run.id, round: round.number }),
  commands: (screen, view) => [
    ...screen.desk.disableForViewer(verdictCommands(screen, view)),
    ...markingCommands(screen, view),
  ],

  noteHint: "Enter saves it.",
  nameInHistory: (decision, run) => nameItem(decision, run?.title),
  nameInRefusal: nameItem,
};
