/** Edit mode: each run, with its final text beside the original. The editor says which text goes out. */

import {
  editCommands,
  findEditor,
  offerVersion,
  paintCopy,
  stopTyping,
  toggleChange,
} from "../editing/change_commands.js";
import { applyCommand, drawApplyButton } from "../editing/apply.js";
import { drawEditTexts } from "../editing/columns.js";
import { drawStatus } from "../editing/status_bar.js";
import { conflictResolver, drawConflictAlert } from "../editing/conflict.js";
import { Copy } from "../editing/final_text.js";
import { drawFinalFindings } from "../editing/final_findings.js";
import { drawConfirmation, drawPublishing, publishCommands, saveNoteWithCopy } from "../editing/approval.js";
import { drawSentBack } from "../editing/sent_back.js";
import { readSelection } from "../labelling/selection.js";
import { drawVerdictButtons } from "../labelling/verdict_commands.js";
import { drawCritique } from "../reading/critique.js";
import { nextInTurn, sighted } from "./sighted.js";

/** @type {Mode<EditView>} */
export const edit = {
  ...sighted,
  title: "Edit",
  findAnswer: ({ ledger }, run) => ledger.copyDecision(run),

  regions: {
    ...sighted.regions,
    texts: drawEditTexts,
    status: drawStatus,
    finalFindings: drawFinalFindings,
    // Only an editor sees what was sent back: a person's marks would sway whoever labels the critic.
    critique: (screen, view) => drawCritique(screen, view, drawSentBack(screen, view), view.round.dismissed),
    answers: (screen, view) =>
      screen.desk.storage.get("verdicts") && drawVerdictButtons(screen, view, "the original"),
    publishing: drawPublishing,
  },
  sidePanel: () => ["comments", "finalFindings", "critique", "history", "runDetails"],
  drawAlert: drawConflictAlert,
  drawConfirmation,
  drawFindingAction: drawApplyButton,

  commands: (screen, view) => [
    ...publishCommands(screen, view),
    ...Object.values(editCommands(screen, view)),
    applyCommand(screen, view),
    ...sighted.commands(screen, view),
  ],
  // An editor stays until the copy is decided.
  afterVerdict: (screen) => screen.paintDecisions(),
  saveNote: saveNoteWithCopy,
  countChanges: ({ copy }) => copy.count,

  clickChange(screen, view, index, target) {
    const toggles = Boolean(target.closest('[data-testid="final"] [data-change]:not(.caution)'));
    if (toggles) toggleChange(screen, view, index);
    return toggles;
  },

  versionSwitcher(screen, { run, copy }) {
    const numbers = run.rounds.map(({ number }) => number);
    return numbers.length > 1
      ? () => offerVersion(screen, nextInTurn(numbers, copy.state.version))
      : undefined;
  },

  readOtherSelection: ({ regions }, { copy }) => readSelection(regions.texts, "final", copy.text),
  otherVersions: ({ run: { rounds }, round, copy }) => [
    round,
    rounds.find(({ number }) => number === copy.state.version),
    ...rounds,
  ],

  compareWithEarlier(screen, { copy }, earlier) {
    const submit = () => {
      copy.restore(earlier);
      screen.paint();
      screen.say("Restored. Approve it to make it the text that goes out.");
    };
    const action = { label: "Restore this text", submit };
    return { title: "The final text now", text: copy.text, action };
  },

  prepare(desk, view) {
    view.copy = new Copy(desk, view, () => desk.screen && paintCopy(desk.screen));
  },
  canLayOutAhead: (desk, { run, item }) =>
    Boolean(item.recheck) &&
    !desk.ledger.all(run).some(({ question }) => question === "copy") &&
    !desk.ledger.hasDecidedOn(run.id) &&
    !desk.autosave("copy", run.id).get(),
  findEditor,
  closeEditor: (screen, { copy }) => copy.state.typing && stopTyping(screen, copy),
  hasUnsavedText: ({ copy }) => copy.unsaved,
  saveText: ({ copy }) => copy.saveToHistory(),
  onDecisionsChanged: ({ copy }) => copy.markStale(),
  // It was decided after it was fetched, and nothing has been done to it here.
  shouldReopen: ({ copy }) => copy.conflict && !copy.autosave.get(),
  conflictResolver,

  help: {
    summary:
      "The text on the right is what goes out. Take or leave each change, or edit by hand, then approve it. Accept and Reject are optional here, and judge only the critic.",
    struck: "is taken out",
    underlined: "is put in",
    listsDisabled: true,
  },
  describeEmptyQueue: () => "Runs appear here as soon as they have a draft.",
  linksWhenFinished: (total) => [
    ...(total ? [["data", "Download the final texts"]] : []),
    ["./", "Open the Overview"],
    ["runs", "List its runs"],
  ],
};
