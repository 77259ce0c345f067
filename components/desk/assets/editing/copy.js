/** The text that will go out: the original, with those of a proposal's changes that the editor takes. */

import { call, explained } from "../saving/api.js";
import { roughComparison, merged } from "./merge.js";

const PAUSE = 250;
/** A typed text goes to the history after this long a pause, if nothing has sent it sooner. */
const KEEP = 15_000;

/** A round's draft, by its number, or any other text. @typedef {number | string} Text */
/**
 * @typedef {object} State
 * @property {number} original The round that the changes lead from.
 * @property {number} version The round whose changes are on offer.
 * @property {Text} proposal That round; or the editor's own text, with the changes that it can still take.
 * @property {Comparison} comparison From the original to the proposal.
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

/** @param {Run} run */
export const lastRound = (run) => run.rounds[run.rounds.length - 1].number;

export class Copy {
  /** The latest that the server has said. It is `stale` once the text or a mark has changed. @type {Proof | undefined} */
  proof;
  stale = true;
  /** @type {string | undefined} */
  trouble;
  #edition = 0;
  /** @type {number | undefined} */
  #timer;
  /** @type {number | undefined} */
  #keeper;

  /** @param {import("../shell/desk.js").Desk} desk @param {View} view */
  constructor(desk, view) {
    this.desk = desk;
    this.view = view;
    // One for the run, so that the work follows the editor from version to version.
    this.scrap = desk.scrap("copy", view.run.id);
    const resumed = this.#resumed();
    /** @type {State} */
    this.state = resumed ?? this.#opening();
    this.merged = this.#merged();
    if (this.state.original !== view.round.number)
      this.#propose(this.state.left.length ? this.text : this.state.proposal);
    const asSent = !resumed && this.state.proposal === view.item.against && !this.state.mended.length;
    this.proof = asSent ? view.item.proof : undefined;
    // Marks made in this tab may be newer than the item that it holds.
    this.stale = !this.proof || desk.ledger.touched(view.run.id);
    if (this.stale) this.#checkSoon(0);
  }

  get text() {
    return this.merged.text;
  }

  get count() {
    return this.state.comparison.changes.length;
  }

  get cautions() {
    return (typeof this.state.proposal === "string" ? this.state.cautions : this.proof?.cautions) ?? [];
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

  /** What has become of the run since the editor opened it: another's decision, or another round. */
  get conflict() {
    const { ledger } = this.desk;
    const decision = ledger.copy(this.view.run);
    const unseen = decision && decision.id !== this.state.saw && !ledger.madeHere(decision);
    return Boolean(unseen) || this.state.last !== lastRound(this.view.run);
  }

  /** @param {Text} text */
  textOf(text) {
    if (typeof text === "string") return text;
    return this.view.run.rounds.find((round) => round.number === text)?.draft ?? "";
  }

  /** @param {number} index */
  taken(index) {
    return !this.state.left.includes(index);
  }

  /** @param {number} index */
  toggle(index) {
    const { left } = this.state;
    this.#choose(this.taken(index) ? [...left, index] : left.filter((each) => each !== index));
  }

  /** @param {boolean} take */
  all(take) {
    this.#choose(take ? [] : this.state.comparison.changes.map((_, index) => index));
  }

  /** A choice made on a rough comparison would point at other changes in the fine one. @param {number[]} left */
  #choose(left) {
    this.keep();
    this.#change({ left, rough: false });
  }

  /** @param {boolean} typing */
  type(typing) {
    this.state.typing = typing;
    if (!typing) this.keep();
    this.scrap.set(this.state);
  }

  /** @param {string} own */
  retype(own) {
    if (typeof this.state.proposal === "number" && this.state.left.length) this.state.base = this.text;
    this.state.unkept = true;
    this.#propose(own);
    this.#change({});
    clearTimeout(this.#keeper);
    this.#keeper = setTimeout(() => this.keep(), KEEP);
  }

  /** Sends what has been typed to the run's history, from where it can be restored. */
  keep() {
    const { view, state, desk } = this;
    clearTimeout(this.#keeper);
    if (!state.unkept) return;
    state.unkept = false;
    if (this.scrap.get()) this.scrap.set(state);
    const where = { run: view.run.id, round: lastRound(view.run), original: state.original };
    if (this.unsaved && this.text.trim())
      desk.record({ ...where, question: "edit", action: "edit", text: this.text });
  }

  /** Notes the editor's own decision, which holds their text unless it is a discard. @param {Decision} decision */
  decided(decision) {
    Object.assign(this.state, { saw: decision.id, typing: false });
    if (this.scrap.get()) this.scrap.set(this.state);
    this.keep();
  }

  /** @param {string[]} mended */
  confirm(mended) {
    this.#change({ mended });
  }

  /** Makes the change that a check suggests, as if the editor had typed it. @param {Finding} finding */
  async fix(finding) {
    const { desk, view } = this;
    const edition = this.#edition;
    const { text } = await call("fix", { session: desk.session, run: view.run.id, text: this.text, finding });
    // A second click, or a key that was pressed meanwhile, has made this answer out of date.
    if (edition === this.#edition) this.retype(text);
  }

  /**
   * Offers another version's changes. Hand edits are carried over, and stand where both changed the same words.
   * @param {number} version @returns {Promise<Merged | undefined>} How that went, if there were any.
   */
  async offer(version) {
    const edition = this.#edition;
    this.keep();
    const carried = this.handEdited ? await this.merge(this.state.base, this.text, version) : undefined;
    if (edition !== this.#edition) return undefined;
    this.#propose(carried?.text ?? version);
    this.#change({ version, base: version, typing: false });
    await this.check();
    return carried;
  }

  /** @param {Text} base @param {string} own @param {Text} other @returns {Promise<Merged>} */
  merge(base, own, other) {
    return call("merge", {
      session: this.desk.session,
      base: this.textOf(base),
      own,
      other: this.textOf(other),
    });
  }

  /** Puts a text in the place of the present one, which goes to the history. @param {string} text */
  restore(text) {
    this.state.unkept ||= text !== this.text;
    this.keep();
    const version = this.view.run.rounds.findLast(({ draft }) => draft === text)?.number;
    this.#propose(version ?? text);
    this.#change({
      version: version ?? this.state.version,
      base: version ?? this.state.version,
      typing: false,
    });
  }

  /** Goes on with this text, now that the editor has seen how the run stands. @param {string} text */
  reconcile(text) {
    const { last, saw, start, version } = this.#opening();
    Object.assign(this.state, { last, saw, start, version });
    this.restore(text);
  }

  /** Call when a mark has changed what counts as open. */
  outdate() {
    this.#edition++;
    this.stale = true;
    this.#checkSoon(PAUSE);
  }

  async check() {
    clearTimeout(this.#timer);
    const { desk, view, state } = this;
    const edition = this.#edition;
    const typed = typeof state.proposal === "string";
    try {
      await desk.outbox.send();
      const { original, version, mended } = state;
      const asked = {
        session: desk.session,
        run: view.run.id,
        original,
        version,
        mended,
        typed,
        text: this.text,
      };
      /** @type {Proof} */
      const proof = await call("proof", asked);
      if (edition !== this.#edition) return;
      Object.assign(this, { proof, stale: false, trouble: undefined });
      const { proposal, left, comparison, cautions } = proof;
      if (typed && state.rough) Object.assign(state, { proposal, left, comparison, cautions, rough: false });
      else if (!typed && !state.left.length) state.comparison = comparison;
      this.merged = this.#merged();
    } catch (error) {
      this.trouble = explained(error);
      this.#checkSoon(PAUSE * 8);
    }
    if (desk.view === view) desk.screen?.paintCopy();
  }

  /** @param {number} delay */
  #checkSoon(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.desk.view === this.view && this.check(), delay);
  }

  /** Makes it the text, with every change taken. @param {Text} proposal */
  #propose(proposal) {
    const { number: original, draft } = this.view.round;
    const comparison = roughComparison(draft, this.textOf(proposal));
    Object.assign(this.state, { original, proposal, comparison, left: [], rough: true, cautions: [] });
    this.proof &&= { ...this.proof, cautions: [] };
    this.merged = this.#merged();
  }

  /** @param {Partial<State>} change */
  #change(change) {
    Object.assign(this.state, change);
    this.merged = this.#merged();
    this.scrap.set(this.state);
    this.desk.outbox.spare(this.scrap.key);
    this.outdate();
  }

  #merged() {
    const { original, proposal, comparison, left } = this.state;
    return merged(this.textOf(original), this.textOf(proposal), comparison, new Set(left));
  }

  /** The work that this browser holds, unless the run has moved on and none of it was by hand. @returns {State | undefined} */
  #resumed() {
    // An older Redraft kept it for each item, and with fewer fields.
    const older = this.desk.scrap("copy");
    const { proposal, comparison, left } = older.get() ?? {};
    if (comparison) this.scrap.set({ ...this.#opening(), proposal, comparison, left, unkept: true });
    older.set(null);
    const state = this.scrap.get();
    const untouched = state && typeof state.proposal === "number" && !state.left.length;
    const { last, saw } = this.#opening();
    return (untouched && (state.last !== last || state.saw !== saw) ? undefined : state) ?? undefined;
  }

  /** A run that was decided before opens on that text, even after one's own undo. @returns {State} */
  #opening() {
    const { run, round, item } = this.view;
    const { ledger } = this.desk;
    const [last, standing] = [lastRound(run), ledger.copy(run)];
    const decided = ledger
      .history(run, last)
      .filter((each) => each.question === "copy")
      .filter((each) => (standing?.text ? each === standing : each.reviewer === ledger.reviewer))
      .findLast((each) => each.text !== undefined);
    const final = run.final ?? round.number;
    const text = decided?.text ?? this.textOf(final);
    const same =
      text === this.textOf(final) ? final : run.rounds.findLast(({ draft }) => draft === text)?.number;
    const [version, proposal] = [same ?? final, same ?? text];
    const comparison = (same === item.against && item.comparison) || roughComparison(round.draft, text);
    const known = { last, saw: standing?.id, mended: decided?.mended ?? [], start: proposal, base: version };
    return { original: round.number, version, proposal, comparison, left: [], rough: true, ...known };
  }
}
