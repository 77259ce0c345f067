/** What a mode has unless it says otherwise. */

import { downloadCommand } from "../editing/approval.js";

/** @satisfies {Partial<Mode>} */
export const defaults = {
  question: () => "verdict",
  findAnswer: ({ ledger, question }, run, round) => ledger.answer(run, round, question),
  tools: ["sources", "markup", "history", "link", "help"],
  commandsWithoutItem: (screen) => [downloadCommand(screen)],
  countChanges: ({ comparison }) => comparison?.changes.length ?? 0,
  help: {
    summary:
      "Accept and Reject are about the critic's verdict, not the draft. Each button says what your answer then means for the draft.",
    struck: "is only in the earlier version",
    underlined: "only in the later",
    listsDisabled: true,
  },
  linksWhenFinished: () => [
    ["./", "Open the Overview"],
    ["labelling", "See everyone's progress"],
    ["runs", "List its runs"],
  ],
};
