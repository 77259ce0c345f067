/**
 * Holds each decision, and word of each item painted, until the server says that it is on disk.
 * Ids make sending anything twice harmless.
 */

import { call, explained } from "./api.js";
import { isRemark } from "./ledger.js";

const RETRY = 1000;
const AT_ONCE = 20;

/** An older Redraft's letters have only their decision's id. @param {Envelope} letter */
const idOf = (letter) => letter.id ?? letter.decision?.id;

export class Outbox {
  /** Why the pending letters are not getting through. @type {string | undefined} */
  trouble;
  /** Who is signed in. Other people's letters wait here for them. @type {string | undefined} */
  owner;
  /** @type {(refused: Letter[]) => void} */
  changed = () => {};
  /** @type {Promise<void> | undefined} */
  #sending;

  /** @param {import("./storage.js").Stash} stash */
  constructor(stash) {
    this.stash = stash;
    setInterval(() => this.send(), RETRY);
    addEventListener("beforeunload", (event) => stash.overflow.size && event.preventDefault());
  }

  /** Everything that is still to send, in order. @returns {Envelope[]} */
  get #unsent() {
    return this.stash
      .all("outbox:")
      .filter(this.#own)
      .sort((one, other) => one.order - other.order);
  }

  /** The unsent decisions, notes and typed texts. */
  get pending() {
    return /** @type {Letter[]} */ (this.#unsent.filter((letter) => letter.decision));
  }

  /** @returns {Letter[]} */
  get refused() {
    return this.stash.all("refused:").filter(this.#own);
  }

  /** The other people who have unsent decisions in this browser. @returns {string[]} */
  get others() {
    const theirs = this.stash.all("outbox:").filter((letter) => letter.decision && !this.#own(letter));
    return [...new Set(theirs.map((letter) => letter.session.reviewer))];
  }

  #own = (/** @type {Envelope} */ letter) => !this.owner || letter.session.reviewer === this.owner;

  /** @param {Omit<Envelope, "order">} letter */
  post(letter) {
    const order = (this.#unsent.at(-1)?.order ?? 0) + 1;
    this.stash.set(`outbox:${letter.id}`, { ...letter, order });
    if (letter.decision) this.changed([]);
  }

  /** Work that has gone on since a decision must outlive its receipt. @param {string} scrap */
  spare(scrap) {
    for (const letter of this.pending.filter((each) => each.scrap === scrap))
      this.stash.set(`outbox:${idOf(letter)}`, { ...letter, scrap: undefined });
  }

  /** @param {Letter} letter */
  dismiss(letter) {
    this.stash.set(`refused:${idOf(letter)}`, null);
    this.changed([]);
  }

  /** Settles once nothing is pending, or sending has failed. */
  send() {
    return (this.#sending ??= this.#drain().finally(() => (this.#sending = undefined)));
  }

  /** A notice is withdrawn with the decision that it is about. @param {Decision} decision @param {string} [notice] */
  #tell(decision, notice) {
    const withdrawn = decision.supersedes && decision.supersedes === this.stash.get("notice-of");
    if (isRemark(decision) || !(notice || withdrawn)) return;
    this.stash.set("notice", notice);
    this.stash.set("notice-of", notice && decision.id);
  }

  async #drain() {
    // Another tab may have sent them.
    if (!this.#unsent.length) return this.changed([]);
    do this.changed(await this.#deliver(this.#unsent.slice(0, AT_ONCE)));
    while (!this.trouble && this.#unsent.length);
  }

  /** Sends the letters, and gives the decisions that were refused. @param {Envelope[]} letters @returns {Promise<Letter[]>} */
  async #deliver(letters) {
    try {
      const answer = await call("decisions", {
        sent: letters.map(({ session, decision, painted }) => ({ session, decision, painted })),
      });
      this.trouble = answer.failure;
      return letters.slice(0, answer.receipts.length).flatMap((letter, at) => {
        const { refused, stale, notice } = answer.receipts[at];
        const key = `outbox:${idOf(letter)}`;
        // Read again, since it may have been spared while the letter was on its way.
        const scrap = this.stash.get(key)?.scrap;
        const returned = refused && letter.decision && /** @type {Letter} */ ({ ...letter, refused, stale });
        if (returned) this.stash.set(`refused:${idOf(letter)}`, returned);
        else if (letter.decision) this.#tell(letter.decision, notice);
        if (scrap && !refused) this.stash.set(scrap, null);
        this.stash.set(key, null);
        return returned ? [returned] : [];
      });
    } catch (error) {
      this.trouble = explained(error);
      return [];
    }
  }
}
