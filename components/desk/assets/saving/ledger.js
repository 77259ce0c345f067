/** The decisions as this tab knows them: the server's, then those made here. Mirrors storage/ledger.py. */

/** A later decision supersedes the one with the same slot. Missed defects add up. @param {Decision} decision */
const slotOf = ({ reviewer, question, id, finding }) =>
  JSON.stringify([reviewer, question, question === "missed" ? id : finding]);

/** Whether it settles nothing, and only keeps a note or a typed text. @param {Decision} decision */
export const isRemark = ({ question }) => question === "note" || question === "edit";

/** Answers to these hold for the draft, however often it is assessed. */
const OF_THE_DRAFT = ["verdict", "adjudication", "preference"];

/** The item on which a decision was made. @param {Decision} decision @returns {Ref} */
export const refOf = ({ run, round, original }) => [run, original ?? round];

export class Ledger {
  /** By run. @type {Map<string, Decision[]>} */
  #made = new Map();
  /** What Undo steps back through, the latest last. @type {Decision[]} */
  undoable = [];
  /** How many have been made in this tab. */
  count = 0;

  /** @param {string} reviewer */
  constructor(reviewer) {
    this.reviewer = reviewer;
  }

  /** @param {Decision} decision */
  add(decision) {
    this.#made.set(decision.run, [...(this.#made.get(decision.run) ?? []), decision]);
    this.count++;
    if (isRemark(decision)) return;
    this.undoable = this.undoable.filter(({ id }) => id !== decision.id && id !== decision.supersedes);
    if (decision.action !== "undo") this.undoable.push(decision);
  }

  /** Takes back one that the server refused, and says whether it was here. @param {Decision} decision */
  forget(decision) {
    if (!this.madeHere(decision)) return false;
    const others = (/** @type {Decision[]} */ all) => all.filter(({ id }) => id !== decision.id);
    this.#made.set(decision.run, others(this.#made.get(decision.run) ?? []));
    this.undoable = others(this.undoable);
    return true;
  }

  /** Puts decisions from before this tab under those made in it. @param {Decision[]} earlier */
  inherit(earlier) {
    const known = new Set([...this.#made.values()].flat().flatMap((each) => [each.id, each.supersedes]));
    this.undoable.unshift(...earlier.filter(({ id }) => !known.has(id)));
  }

  /** Everything on the run, round by round, and the oldest first. @param {Run} run */
  all(run) {
    const stored = new Set(run.decisions.map(({ id }) => id));
    return [...run.decisions, ...(this.#made.get(run.id) ?? []).filter(({ id }) => !stored.has(id))];
  }

  /** Oldest first. @param {Run} run @param {number} round */
  history(run, round) {
    const latest = (/** @type {number} */ of) =>
      run.rounds.find(({ number }) => number === of)?.assessed_again ?? of;
    return this.all(run).filter((each) =>
      OF_THE_DRAFT.includes(each.question) ? latest(each.round) === latest(round) : each.round === round,
    );
  }

  /** @param {Run} run @param {number} round */
  inForce(run, round) {
    const history = this.history(run, round);
    const undone = new Set(history.filter(({ action }) => action === "undo").map((undo) => undo.supersedes));
    const standing = history
      .filter(({ id, action }) => action !== "undo" && !undone.has(id))
      .filter((each) => !isRemark(each));
    const latest = new Map(standing.map((each) => [slotOf(each), each]));
    // The same person's earlier answer may be under another name.
    const replaced = new Set(
      standing.filter((each) => OF_THE_DRAFT.includes(each.question)).map((each) => each.supersedes),
    );
    return standing.filter((each) => latest.get(slotOf(each)) === each && !replaced.has(each.id));
  }

  /** The latest word on which text goes out, whoever gave it. A further round reopens the question. @param {Run} run */
  copy(run) {
    return this.inForce(run, run.rounds[run.rounds.length - 1].number).findLast(
      ({ question }) => question === "copy",
    );
  }

  /** @param {Decision} decision */
  madeHere({ run, id }) {
    return Boolean(this.#made.get(run)?.some((each) => each.id === id));
  }

  /** Whether this tab has decided anything on the run. @param {string} run */
  touched(run) {
    return this.#made.has(run);
  }

  /** This reviewer's answer in force. @param {Run} run @param {number} round @param {string} question */
  answer(run, round, question) {
    return this.inForce(run, round).find(
      (each) => each.reviewer === this.reviewer && each.question === question,
    );
  }
}
