/** The commands that every mode has: moving about, undo and help. */

import { openCommentDialog } from "../comments/margin.js";
import { firstDraftCommand } from "../first_draft/command.js";
import { tagsCommand } from "../labelling/tags.js";
import { openSourceDialog } from "../reading/add_source.js";
import { openHistoryDialog } from "../saving/history.js";
import { refOf } from "../saving/ledger.js";
import { decisionToUndo, undo } from "../saving/undo.js";
import { addressOf } from "./address.js";
import { copyToClipboard } from "./clipboard.js";
import { openHelp } from "./help.js";

/** @typedef {import("./screen.js").Screen} Screen */

/** @param {Screen} screen */
export function sharedCommands(screen) {
  const { desk } = screen;
  const { view, mode } = desk;
  const rounds = (mode.linksToRuns && view?.run.rounds) || [];
  const at = rounds.findIndex((round) => round.number === view?.round.number);
  const toRound = (/** @type {RoundView | undefined} */ round) =>
    view && round && /** @type {Ref} */ ([view.run.id, round.number]);
  /** @type {(key: string, label: string, ref: Ref | undefined) => Command} */
  const goTo = (key, label, ref) => ({ key, label, disabled: !ref, run: () => ref && desk.go(ref) });
  /** @type {(key: string, label: string, kind: "finding" | "change", by: number) => Command} */
  const step = (key, label, kind, by) => ({
    key,
    label,
    repeats: true,
    run: () => screen.cursor.step(kind, by),
  });
  const showNextVersion = view && mode.versionSwitcher?.(screen, view);
  const last = desk.ledger.undoable.at(-1);
  return {
    previous: goTo("ArrowLeft", "Previous", view ? view.item.previous : last && refOf(last)),
    next: goTo("ArrowRight", "Next", desk.next),
    previousRound: goTo("[", "Earlier version", toRound(rounds[at - 1])),
    nextRound: goTo("]", "Later version", toRound(rounds[at + 1])),
    nextFinding: step("j", "Next finding", "finding", 1),
    previousFinding: step("k", "Previous finding", "finding", -1),
    nextChange: step(".", "Next change", "change", 1),
    previousChange: step(",", "Previous change", "change", -1),
    otherVersion: {
      key: "v",
      label: "Other version",
      disabled: !showNextVersion,
      run: () => showNextVersion?.(),
    },
    inline: {
      key: "i",
      label: "Inline",
      disabled: !view?.other || !mode.tools.includes("inline"),
      run: () => screen.toggle("inline"),
    },
    sources: {
      key: "s",
      label: "Sources",
      disabled: !view?.run.task.sources.length,
      run: () => screen.toggle("sources"),
    },
    markup: {
      key: "/",
      label: "Markup",
      disabled: !view?.run.rounds.some(({ layout }) => layout) && !(screen.showsMarkup && view),
      run: () => screen.toggle("markup"),
    },
    comment: {
      key: ";",
      label: "Comment",
      disabled: !view || desk.readOnly || !mode.regions.comments,
      run: () => view && desk.ready && openCommentDialog(screen, view),
    },
    addSource: {
      key: "+",
      label: "Add a source",
      disabled: desk.readOnly || view?.run.stop?.reason !== "needs_evidence",
      run: () => view && openSourceDialog(screen, view),
    },
    firstDraft: firstDraftCommand(screen),
    tags: tagsCommand(screen),
    note: {
      key: "t",
      label: "Write a note",
      disabled: !view || desk.readOnly,
      run: () => screen.note.focus(),
    },
    undo: {
      key: "u",
      label: "Undo",
      decides: true,
      disabled: desk.readOnly || !decisionToUndo(screen),
      run: () => undo(screen, decisionToUndo(screen)),
    },
    history: { key: "h", label: "History", run: () => openHistoryDialog(screen) },
    link: { key: "l", label: "Copy link", disabled: !view || !mode.linksToRuns, run: () => copyLink(screen) },
    help: { key: "?", label: "Help", run: () => openHelp(screen) },
  };
}

/** @param {Screen} screen */
function copyLink(screen) {
  const {
    session: { batch, mode },
    view,
  } = screen.desk;
  copyToClipboard(screen, addressOf({ batch, mode }, view?.item.ref), "Link copied.");
}
