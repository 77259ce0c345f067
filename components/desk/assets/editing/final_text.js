/** The text that will go out: the original, with those of a proposal's changes that the editor takes. */

import { moveLayout } from "../reading/layout.js";
import { call, describeError } from "../saving/api.js";
import { applyChanges, compareRoughly } from "./merge.js";

const RECHECK_DELAY_MS = 250;
/** A typed text goes to the history after this long a pause, if nothing has sent it sooner. */
const SAVE_DELAY_MS = 15_000;

/** A round's draft, by its number, or any other text. @typedef {number | string} Text */
/**
 * @typedef {object} State
 * @property {number} original The round that the changes lead from.
 * @property {number} version The round whose changes are on offer.
 * @property {Text} proposal That round; or the editor's own text, with the changes that it can still take.
 * @property {TextDiff} comparison From the original to the proposal.
 * @property {number[]} left The changes that are not taken.
 * @property {boolean} [rough] The proposal is just what was typed, and the server has not compared it yet.
 * @property {Caution[]} [cautions] On the editor's own proposal.
 * @property {Text} base What the hand edits were made to.
 * @property {Text} start What the editor found on opening the run.
 * @property {number} last The run's newest round at that time.
 * @property {string} [saw] The decision on the copy that the editor knows of.
 * @property {string[]} mended The keys of changed findings that the editor says are mended.
 * @property {boolean} [typing]
 * @property {boolean} [unkept] It has been typed in since it last went to the history.
 */

/** @param {RunView} run */
export const lastRound = (run) => run.rounds[run.rounds.length - 1].number;

/** Returns what is on screen in Edit mode. @param {import("../shell/screen.js").Screen} screen */
export const editViewOf = (screen) => /** @type {EditView | undefined} */ (screen.desk.view);

export class Copy {
  /**
   * The server's latest check of the text. It is `stale` once the text or a mark has changed.
   * @type {Recheck | undefined}
   */
  recheck;
  stale = true;
  /** Why the latest check failed. @type {string | undefined} */
  error;
  /** Counts changes, so that an answer about an older text is dropped. */
  #revision = 0;
  /** @type {number | undefined} */
  #checkTimer;
  /** @type {number | undefined} */
  #saveTimer;
  /** The latest text whose layout is known. @type {{draft: string, layout?: Layout}} */
  #laidOut;

  /**
   * @param {import("../shell/desk.js").Desk} desk
   * @param {View} view
   * @param {() => void} onChecked Called after each check, while the view is on screen.
   */
  constructor(desk, view, onChecked) {
    this.onChecked = onChecked;
    this.desk = desk;
    this.view = view;
    this.#laidOut = view.other ?? view.round;
    // One for the run, so that the work follows the editor from version to version.
    this.autosave = desk.autosave("copy", view.run.id);
    const resumed = this.#loadState();
    /** @type {State} */
    this.state = resumed ?? this.#initialState();
    this.merged = this.#applyChanges();
    if (this.state.original !== view.round.number)
      this.#propose(this.state.left.length ? this.text : this.state.proposal);
    const asSent = !resumed && this.state.proposal === view.item.against && !this.state.mended.length;
    this.recheck = asSent ? view.item.recheck : undefined;
    // Marks made in this tab may be newer than the item that it holds.
    this.stale = !this.recheck || desk.ledger.hasDecidedOn(view.run.id);
    if (this.stale) this.#checkSoon(0);
  }

  get text() {
    return this.merged.text;
  }

  /** How the text looks. Until the server has said, that goes by the text before it. */
  get layout() {
    const { text } = this;
    const { draft, layout } = this.view.run.rounds.find((each) => each.draft === text) ?? this.#laidOut;
    const [change] = layout && draft !== text ? compareRoughly(draft, text).changes : [];
    this.#laidOut = { draft: text, layout: layout && change ? moveLayout(layout, change) : layout };
    return this.#laidOut.layout;
  }

  get count() {
    return this.state.comparison.changes.length;
  }

  get cautions() {
    return (typeof this.state.proposal === "string" ? this.state.cautions : this.recheck?.cautions) ?? [];
  }

  get handEdited() {
    return typeof this.state.proposal === "string" && this.text !== this.textOf(this.state.base);
  }

  /** Whether the text exists only in this browser. */
  get unsaved() {
    const { run } = this.view;
    const stored = [
      ...run.rounds.map(({ draft }) => draft),
      ...this.desk.ledger.all(run).map(({ text }) => text),
    ];
    return !stored.includes(this.text);
  }

  /** Whether the run has another's decision, or another round, since the editor opened it. */
  get conflict() {
    const { ledger } = this.desk;
    const decision = ledger.copyDecision(this.view.run);
    const unseen = decision && decision.id !== this.state.saw && !ledger.wasMadeHere(decision);
    return Boolean(unseen) || this.state.last !== lastRound(this.view.run);
  }

  /** @param {Text} text */
  textOf(text) {
    if (typeof text === "string") return text;
    return this.view.run.rounds.find((round) => round.number === text)?.draft ?? "";
  }

  /** @param {number} index */
  isTaken(index) {
    return !this.state.left.includes(index);
  }

  /** @param {number} index */
  toggle(index) {
    const { left } = this.state;
    this.#setLeft(this.isTaken(index) ? [...left, index] : left.filter((each) => each !== index));
  }

  /** Takes every change, or leaves every one. @param {boolean} take */
  takeAll(take) {
    this.#setLeft(take ? [] : this.state.comparison.changes.map((_, index) => index));
  }

  /**
   * Sets which changes are left.
   * The comparison then stays, as they would point at other changes in a finer one.
   * @param {number[]} left
   */
  #setLeft(left) {
    this.saveToHistory();
    this.#update({ left, rough: false });
  }

  /** @param {boolean} typing */
  setTyping(typing) {
    this.state.typing = typing;
    if (!typing) this.saveToHistory();
    this.autosave.set(this.state);
  }

  /** Replaces the text with what the editor has typed. @param {string} own */
  setText(own) {
    if (typeof this.state.proposal === "number" && this.state.left.length) this.state.base = this.text;
    this.state.unkept = true;
    this.#propose(own);
    this.#update({});
    clearTimeout(this.#saveTimer);
    this.#saveTimer = setTimeout(() => this.saveToHistory(), SAVE_DELAY_MS);
  }

  /** Sends what has been typed to the run's history, from where it can be restored. */
  saveToHistory() {
    const { view, state, desk } = this;
    clearTimeout(this.#saveTimer);
    if (!state.unkept) return;
    state.unkept = false;
    if (this.autosave.get()) this.autosave.set(state);
    const where = { run: view.run.id, round: lastRound(view.run), original: state.original };
    if (this.unsaved && this.text.trim())
      desk.record({ ...where, question: "edit", action: "edit", text: this.text });
  }

  /**
   * Notes the editor's own decision, which holds their text unless it is a discard.
   * @param {DeskDecision} decision
   */
  noteDecision(decision) {
    Object.assign(this.state, { saw: decision.id, typing: false });
    if (this.autosave.get()) this.autosave.set(this.state);
    this.saveToHistory();
  }

  /** @param {string[]} mended */
  setMended(mended) {
    this.#update({ mended });
  }

  /** Makes the change that a finding suggests, as if it were typed, and says whether it did. @param {OpenFinding} finding */
  async fix(finding) {
    const { desk, view } = this;
    const revision = this.#revision;
    const { text } = await call("fix", { session: desk.session, run: view.run.id, text: this.text, finding });
    // A second click, or a key that was pressed meanwhile, has made this answer out of date.
    const isCurrent = revision === this.#revision;
    if (isCurrent) this.setText(text);
    return isCurrent;
  }

  /**
   * Offers another version's changes. Hand edits are carried over, and win where both changed the same words.
   * @param {number} version @returns {Promise<MergedText | undefined>} How that went, if there were any.
   */
  async offer(version) {
    const revision = this.#revision;
    this.saveToHistory();
    const carried = this.handEdited ? await this.merge(this.state.base, this.text, version) : undefined;
    if (revision !== this.#revision) return undefined;
    this.#propose(carried?.text ?? version);
    this.#update({ version, base: version, typing: false });
    await this.check();
    return carried;
  }

  /**
   * Asks the server to merge two texts that started from `base`.
   * @param {Text} base @param {string} own @param {Text} other @returns {Promise<MergedText>}
   */
  merge(base, own, other) {
    return call("merge", {
      session: this.desk.session,
      run: this.view.run.id,
      base: this.textOf(base),
      own,
      other: this.textOf(other),
    });
  }

  /** Puts a text in the place of the present one, which goes to the history. @param {string} text */
  restore(text) {
    this.state.unkept ||= text !== this.text;
    this.saveToHistory();
    const version = this.view.run.rounds.findLast(({ draft }) => draft === text)?.number;
    this.#propose(version ?? text);
    this.#update({
      version: version ?? this.state.version,
      base: version ?? this.state.version,
      typing: false,
    });
  }

  /** Goes on with this text, now that the editor has seen how the run stands. @param {string} text */
  resolveConflict(text) {
    const { last, saw, start, version } = this.#initialState();
    Object.assign(this.state, { last, saw, start, version });
    this.restore(text);
  }

  /**
   * Marks the checks as out of date and schedules new ones, as after a mark that changes what counts as open.
   */
  markStale() {
    this.#revision++;
    this.stale = true;
    this.#checkSoon(RECHECK_DELAY_MS);
  }

  /** Has the server check the text again, and draws the result. */
  async check() {
    clearTimeout(this.#checkTimer);
    const { desk, view, state } = this;
    const revision = this.#revision;
    const typed = typeof state.proposal === "string";
    try {
      await desk.outbox.send();
      const { original, version, mended } = state;

      const recheck = await call("recheck", {
        session: desk.session,
        run: view.run.id,
        original,
        version,
        mended,
        typed,
        text: this.text,
      });
      if (revision !== this.#revision) return;
      Object.assign(this, { recheck, stale: false, error: undefined });
      const { proposal, left, comparison, cautions, layout } = recheck;
      this.#laidOut = { draft: this.text, layout };
      if (typed && state.rough) Object.assign(state, { proposal, left, comparison, cautions, rough: false });
      else if (!typed && !state.left.length) state.comparison = comparison;
      this.merged = this.#applyChanges();
    } catch (error) {
      this.error = describeError(error);
      this.#checkSoon(RECHECK_DELAY_MS * 8);
    }
    if (desk.view === view) this.onChecked();
  }

  /** @param {number} delay */
  #checkSoon(delay) {
    clearTimeout(this.#checkTimer);
    this.#checkTimer = setTimeout(() => this.desk.view === this.view && this.check(), delay);
  }

  /** Makes this the text, with every change taken. @param {Text} proposal */
  #propose(proposal) {
    const { number: original, draft } = this.view.round;
    const comparison = compareRoughly(draft, this.textOf(proposal));
    Object.assign(this.state, { original, proposal, comparison, left: [], rough: true, cautions: [] });
    this.recheck &&= { ...this.recheck, cautions: [] };
    this.merged = this.#applyChanges();
  }

  /** @param {Partial<State>} change */
  #update(change) {
    Object.assign(this.state, change);
    this.merged = this.#applyChanges();
    this.autosave.set(this.state);
    this.desk.outbox.keepAutosave(this.autosave.key);
    this.markStale();
  }

  #applyChanges() {
    const { original, proposal, comparison, left } = this.state;
    return applyChanges(this.textOf(original), this.textOf(proposal), comparison, new Set(left));
  }

  /**
   * Returns the work that this browser holds, unless the run has moved on and none of it was by hand.
   * @returns {State | undefined}
   */
  #loadState() {
    // An older Redraft kept it for each item, and with fewer fields.
    const older = this.desk.autosave("copy");
    const { proposal, comparison, left } = older.get() ?? {};
    if (comparison) this.autosave.set({ ...this.#initialState(), proposal, comparison, left, unkept: true });
    older.set(null);
    const state = this.autosave.get();
    const untouched = state && typeof state.proposal === "number" && !state.left.length;
    const { last, saw } = this.#initialState();
    return (untouched && (state.last !== last || state.saw !== saw) ? undefined : state) ?? undefined;
  }

  /**
   * Returns the state in which the run opens.
   * One that was decided before opens on that text, even after one's own undo.
   * @returns {State}
   */
  #initialState() {
    const { run, round, item } = this.view;
    const { ledger } = this.desk;
    const [last, inForce] = [lastRound(run), ledger.copyDecision(run)];
    const decided = ledger
      .history(run, last)
      .filter((each) => each.question === "copy")
      .filter((each) => (inForce?.text ? each === inForce : each.reviewer === ledger.reviewer))
      .findLast((each) => each.text !== undefined);
    const final = run.final ?? round.number;
    const text = decided?.text ?? this.textOf(final);
    const same =
      text === this.textOf(final) ? final : run.rounds.findLast(({ draft }) => draft === text)?.number;
    const [version, proposal] = [same ?? final, same ?? text];
    const comparison = (same === item.against && item.comparison) || compareRoughly(round.draft, text);
    const known = { last, saw: inForce?.id, mended: decided?.mended ?? [], start: proposal, base: version };
    return { original: round.number, version, proposal, comparison, left: [], rough: true, ...known };
  }
}
