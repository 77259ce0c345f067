/** Takes a decision back, by recording another that supersedes it. */

import { describeDecision } from "../shell/wording.js";
import { refOf } from "./ledger.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */

/**
 * Returns what Undo takes back.
 * That is the reviewer's latest decision if it is on this item; else their answer on it; else their latest
 * anywhere.
 * @param {Screen} screen
 */
export function decisionToUndo({ desk }) {
  const { view, ledger } = desk;
  const latest = ledger.undoable.at(-1);
  if (!view || (latest && String(refOf(latest)) === String(view.item.ref))) return latest;
  const answer = desk.answer(view.run, view.round.number);
  return answer?.reviewer === ledger.reviewer && !answer.blind ? answer : latest;
}

/**
 * Records an undo of the decision, and shows its item.
 * @param {Screen} screen @param {DeskDecision} [decision]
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
    if (desk.view) desk.mode.onDecisionsChanged?.(desk.view);
    screen.paint();
  } else desk.go(ref);
  if (note && question !== "missed" && here() && !screen.note.value) screen.note.set(note);
  screen.say(`Undone: ${describeDecision(decision)}.`);
}
