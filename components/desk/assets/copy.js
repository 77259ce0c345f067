/** The text that will go out: the original, with those of a proposal's changes that the editor takes. */

import { call, explained } from "./api.js";
import { roughComparison, merged } from "./merge.js";

const PAUSE = 250;

/** @typedef {{proposal: number | string, comparison: Comparison, left: number[], own?: string, typing?: boolean}} State */

export class Copy {
  /** The latest that the server has said. It is `stale` once the text or a mark has changed. @type {Proof | undefined} */
  proof;
  stale = true;
  /** @type {string | undefined} */
  trouble;
  #edition = 0;
  /** @type {number | undefined} */
  #timer;

  /** @param {import("./desk.js").Desk} desk @param {View} view */
  constructor(desk, view) {
    this.desk = desk;
    this.view = view;
    this.scrap = desk.scrap("copy");
    const resumed = this.scrap.get() ?? this.#decided();
    /** @type {State} */
    this.state = resumed ?? { proposal: view.item.against, comparison: view.item.comparison, left: [] };
    this.merged = this.#merged();
    this.proof = resumed ? undefined : view.item.proof;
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

  /** @param {number} index */
  taken(index) {
    return !this.state.left.includes(index);
  }

  /** @param {number} index */
  toggle(index) {
    const { left } = this.state;
    this.#change({ left: this.taken(index) ? [...left, index] : left.filter((each) => each !== index) });
  }

  /** @param {boolean} take */
  all(take) {
    this.#change({ left: take ? [] : this.state.comparison.changes.map((_, index) => index) });
  }

  /** @param {boolean} typing */
  type(typing) {
    this.state.typing = typing;
    this.scrap.set(this.state);
  }

  /** @param {string} own */
  retype(own) {
    this.#change({ proposal: own, own, left: [], comparison: roughComparison(this.view.round.draft, own) });
  }

  /** Makes the change that a check suggests, as if the editor had typed it. @param {Finding} finding */
  async fix(finding) {
    const { desk, view } = this;
    const edition = this.#edition;
    const { text } = await call("fix", { sitting: desk.sitting, run: view.run.id, text: this.text, finding });
    // A second click, or a key that was pressed meanwhile, has made this answer out of date.
    if (edition === this.#edition) this.retype(text);
  }

  /** Offers another version's changes, or the editor's own again. @param {number | string} proposal */
  async offer(proposal) {
    const text = this.#textOf(proposal);
    this.#change({
      proposal,
      left: [],
      typing: false,
      comparison: roughComparison(this.view.round.draft, text),
    });
    await this.check();
  }

  /** Call when a mark has changed what counts as open. */
  outdate() {
    this.#edition++;
    this.stale = true;
    this.#checkSoon(PAUSE);
  }

  async check() {
    clearTimeout(this.#timer);
    const { desk, view } = this;
    const edition = this.#edition;
    try {
      await desk.outbox.send();
      /** @type {Proof} */
      const proof = await call("proof", {
        sitting: desk.sitting,
        run: view.run.id,
        original: view.round.number,
        proposal: this.state.proposal,
        text: this.text,
      });
      if (edition !== this.#edition) return;
      Object.assign(this, { proof, stale: false, trouble: undefined });
      // A choice made on a rough comparison would point at other changes in the fine one.
      if (!this.state.left.length) this.state.comparison = proof.comparison;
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

  /** @param {Partial<State>} change */
  #change(change) {
    if ("proposal" in change) this.proof &&= { ...this.proof, cautions: [] };
    Object.assign(this.state, change);
    this.merged = this.#merged();
    this.scrap.set(this.state);
    this.desk.outbox.spare(this.scrap.key);
    this.outdate();
  }

  #merged() {
    const { proposal, comparison, left } = this.state;
    return merged(this.view.round.draft, this.#textOf(proposal), comparison, new Set(left));
  }

  /** @param {number | string} proposal */
  #textOf(proposal) {
    if (typeof proposal === "string") return proposal;
    return this.view.run.rounds.find((round) => round.number === proposal)?.draft ?? "";
  }

  /** A run that was decided before opens on that text, even after one's own undo. @returns {State | undefined} */
  #decided() {
    const { run, round, other } = this.view;
    const last = run.rounds[run.rounds.length - 1].number;
    const { ledger } = this.desk;
    const standing = ledger.copy(run);
    const text = ledger
      .history(run, last)
      .filter((each) => !standing?.text || each === standing || each.reviewer === ledger.reviewer)
      .findLast((each) => each.text !== undefined)?.text;
    if (text === undefined || text === other?.draft) return undefined;
    const version = run.rounds.findLast((each) => each.draft === text)?.number;
    const own = version === undefined ? text : undefined;
    return { proposal: version ?? text, own, left: [], comparison: roughComparison(round.draft, text) };
  }
}
