/** The decisions as this tab knows them: the server's, then those made here. Mirrors storage/ledger.py. */

/**
 * Returns what a decision answers; a later one with the same slot supersedes it. Missed defects add up.
 * @param {DeskDecision} decision
 */
const slotOf = ({ reviewer, question, id, finding }) =>
  JSON.stringify([reviewer, question, question === "missed" ? id : finding]);

/** Whether it settles nothing, and only keeps what a person wrote. @param {DeskDecision} decision */
export const isRemark = ({ question }) => ["note", "edit", "comment"].includes(question);

/** The questions whose answers hold for the draft, however often it is assessed. */
const OF_THE_DRAFT = ["verdict", "adjudication", "preference"];

/** Returns the item on which a decision was made. @param {DeskDecision} decision @returns {Ref} */
export const refOf = ({ run, round, original }) => [run, original ?? round];

export class Ledger {
  /** The decisions made in this tab, by run. @type {Map<string, DeskDecision[]>} */
  #made = new Map();
  /** What Undo steps back through, the latest last. @type {DeskDecision[]} */
  undoable = [];
  /** How many have been made in this tab. */
  count = 0;

  /** @param {string} reviewer */
  constructor(reviewer) {
    this.reviewer = reviewer;
  }

  /** @param {DeskDecision} decision */
  add(decision) {
    this.#made.set(decision.run, [...(this.#made.get(decision.run) ?? []), decision]);
    this.count++;
    if (isRemark(decision)) return;
    this.undoable = this.undoable.filter(({ id }) => id !== decision.id && id !== decision.supersedes);
    if (decision.action !== "undo") this.undoable.push(decision);
  }

  /** Takes back one that the server refused, and says whether it was here. @param {DeskDecision} decision */
  remove(decision) {
    if (!this.wasMadeHere(decision)) return false;
    const others = (/** @type {DeskDecision[]} */ all) => all.filter(({ id }) => id !== decision.id);
    this.#made.set(decision.run, others(this.#made.get(decision.run) ?? []));
    this.undoable = others(this.undoable);
    return true;
  }

  /**
   * Lets Undo go on to decisions from before this tab, after those made in it.
   * @param {DeskDecision[]} earlier
   */
  addEarlier(earlier) {
    const known = new Set([...this.#made.values()].flat().flatMap((each) => [each.id, each.supersedes]));
    this.undoable.unshift(...earlier.filter(({ id }) => !known.has(id)));
  }

  /** Returns every decision on the run, round by round and oldest first. @param {RunView} run */
  all(run) {
    const stored = new Set(run.decisions.map(({ id }) => id));
    return [...run.decisions, ...(this.#made.get(run.id) ?? []).filter(({ id }) => !stored.has(id))];
  }

  /** Returns the decisions on one round, oldest first. @param {RunView} run @param {number} round */
  history(run, round) {
    const latest = (/** @type {number} */ of) =>
      run.rounds.find(({ number }) => number === of)?.assessed_again ?? of;
    return this.all(run).filter((each) =>
      OF_THE_DRAFT.includes(each.question) ? latest(each.round) === latest(round) : each.round === round,
    );
  }

  /**
   * Returns the decisions on one round that are neither undone nor superseded.
   * @param {RunView} run @param {number} round
   */
  inForce(run, round) {
    const history = this.history(run, round);
    const undone = new Set(history.filter(({ action }) => action === "undo").map((undo) => undo.supersedes));
    const notUndone = history
      .filter(({ id, action }) => action !== "undo" && !undone.has(id))
      .filter((each) => !isRemark(each));
    const latest = new Map(notUndone.map((each) => [slotOf(each), each]));
    // The same person's earlier answer may be under another name.
    const replaced = new Set(
      notUndone.filter((each) => OF_THE_DRAFT.includes(each.question)).map((each) => each.supersedes),
    );
    return notUndone.filter((each) => latest.get(slotOf(each)) === each && !replaced.has(each.id));
  }

  /**
   * Returns the decision on which text goes out, whoever made it. A further round reopens the question.
   * @param {RunView} run
   */
  copyDecision(run) {
    return this.inForce(run, run.rounds[run.rounds.length - 1].number).findLast(
      ({ question }) => question === "copy",
    );
  }

  /** @param {DeskDecision} decision */
  wasMadeHere({ run, id }) {
    return Boolean(this.#made.get(run)?.some((each) => each.id === id));
  }

  /** Whether this tab has decided anything on the run. @param {string} run */
  hasDecidedOn(run) {
    return this.#made.has(run);
  }

  /**
   * Returns this reviewer's answer in force.
   * @param {RunView} run @param {number} round @param {string} question
   */
  answer(run, round, question) {
    return this.inForce(run, round).find(
      (each) => each.reviewer === this.reviewer && each.question === question,
    );
  }
}
