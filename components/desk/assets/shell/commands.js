/** The commands that every mode has: moving about, undo and help. */

import { addressOf } from "./address.js";
import { openDialog, h, kbd } from "./dom.js";
import { openSourceDialog } from "../reading/add_source.js";
import { openHistoryDialog } from "../saving/history.js";
import { refOf } from "../saving/ledger.js";
import { firstDraftCommand } from "../first_draft/command.js";
import { describeDecision } from "./wording.js";

/** @typedef {import("./screen.js").Screen} Screen */

/** @param {Screen} screen */
export function commonCommands(screen) {
  const { desk } = screen;
  const { view } = desk;
  const rounds = (!desk.blind && view?.run.rounds) || [];
  const at = rounds.findIndex((round) => round.number === view?.round.number);
  const toRound = (/** @type {Round | undefined} */ round) =>
    view && round && /** @type {Ref} */ ([view.run.id, round.number]);
  /** @type {(key: string, label: string, ref: Ref | undefined) => Command} */
  const goes = (key, label, ref) => ({ key, label, disabled: !ref, run: () => ref && desk.go(ref) });
  /** @type {(key: string, label: string, kind: "finding" | "change", by: number) => Command} */
  const steps = (key, label, kind, by) => ({
    key,
    label,
    repeats: true,
    run: () => screen.cursor.step(kind, by),
  });
  const last = desk.ledger.undoable.at(-1);
  return {
    previous: goes("ArrowLeft", "Previous", view ? view.item.previous : last && refOf(last)),
    next: goes("ArrowRight", "Next", desk.next),
    previousRound: goes("[", "Earlier round", toRound(rounds[at - 1])),
    nextRound: goes("]", "Later round", toRound(rounds[at + 1])),
    nextFinding: steps("j", "Next finding", "finding", 1),
    previousFinding: steps("k", "Previous finding", "finding", -1),
    nextChange: steps(".", "Next change", "change", 1),
    previousChange: steps(",", "Previous change", "change", -1),
    otherVersion: {
      key: "v",
      label: "Other version",
      disabled: rounds.length < (view?.copy ? 2 : 3),
      run: () => view && showNextVersion(screen, view),
    },
    inline: {
      key: "i",
      label: "Inline",
      disabled: !view?.other || desk.editing || desk.blind,
      run: () => screen.toggle("inline"),
    },
    sources: {
      key: "s",
      label: "Sources",
      disabled: !view?.run.task.sources.length,
      run: () => screen.toggle("sources"),
    },
    addSource: {
      key: "+",
      label: "Add a source",
      disabled: desk.readOnly || view?.run.stop?.reason !== "needs_evidence",
      run: () => view && openSourceDialog(screen, view),
    },
    firstDraft: firstDraftCommand(screen),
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
    link: { key: "l", label: "Copy link", disabled: !view || desk.blind, run: () => copyLink(screen) },
    help: { key: "?", label: "Help", run: () => openHelp(screen) },
  };
}

/** @param {Screen} screen @param {View} view */
function showNextVersion(screen, { run, round, other, copy }) {
  const numbers = run.rounds.map((each) => each.number).filter((number) => copy || number !== round.number);
  const next =
    numbers[(numbers.indexOf(Number(copy ? copy.state.version : other?.number)) + 1) % numbers.length];
  if (copy) screen.offer(next);
  else screen.desk.compareWith(next);
}

/**
 * Returns what Undo takes back.
 * That is the reviewer's latest decision if it is on this item; else their answer on it; else their latest
 * anywhere.
 * @param {Screen} screen
 */
function decisionToUndo({ desk }) {
  const { view, ledger } = desk;
  const latest = ledger.undoable.at(-1);
  if (!view || (latest && String(refOf(latest)) === String(view.item.ref))) return latest;
  const answer = desk.answer(view.run, view.round.number);
  return answer?.reviewer === ledger.reviewer && !answer.blind ? answer : latest;
}

/**
 * Records an undo of the decision, and shows its item.
 * @param {Screen} screen @param {Decision} [decision]
 */
export async function undo(screen, decision) {
  const { desk } = screen;
  if (!decision || !desk.ready) return;
  const { run, round, original, question, id, note } = decision;
  const ref = refOf(decision);
  const here = () => String(desk.view?.item.ref) === String(ref);
  if (!desk.queue.cached(ref)) await desk.go(ref);
  desk.record({ run, round, original, question, action: "undo", supersedes: id, seconds: undefined });
  if (here()) {
    desk.view?.copy?.markStale();
    screen.paint();
  } else desk.go(ref);
  if (note && question !== "missed" && here() && !screen.note.value) screen.note.set(note);
  screen.say(`Undone: ${describeDecision(decision)}.`);
}

/** @param {Screen} screen */
function copyLink(screen) {
  const {
    session: { batch, mode },
    view,
  } = screen.desk;
  screen.copyToClipboard(addressOf({ batch, mode }, view?.item.ref), "Link copied.");
}

/** @param {Screen} screen */
function openHelp(screen) {
  const keys = screen
    .allCommands()
    .filter(({ disabled }) => !(disabled && screen.desk.blind))
    .map(({ key, label }) => h("li", {}, kbd(key), label));
  const editing = screen.desk.session.mode === "edit";
  const body = [
    h(
      "p",
      {},
      editing
        ? "The text on the right is what goes out. Take or leave each change, or edit by hand, then approve it. Accept and Reject are optional here, and judge only the critic."
        : "Accept and Reject are about the critic's verdict, not the draft. Each button says what your answer then means for the draft.",
    ),
    h(
      "p",
      { class: "prose" },
      h("del", {}, "Struck through"),
      editing ? " is taken out, " : " is only in the earlier version, ",
      h("ins", {}, "underlined"),
      editing ? " is put in, and " : " only in the later, and ",
      h("mark", { "data-badge": 1 }, "numbered"),
      " is a finding.",
    ),
    h("ul", { class: "keys" }, keys),
  ];
  openDialog(screen.root, "Keys", body);
}
