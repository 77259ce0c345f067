/** Holds each decision until the server says that it is on disk. Ids make sending it twice harmless. */

import { call, explained } from "./api.js";

const RETRY = 1000;
const AT_ONCE = 20;

export class Outbox {
  /** Why the pending decisions are not getting through. @type {string | undefined} */
  trouble;
  /** Who is signed in. Other people's letters wait here for them. @type {string | undefined} */
  owner;
  /** @type {(refused: Letter[]) => void} */
  changed = () => {};
  /** @type {Promise<void> | undefined} */
  #sending;

  /** @param {import("./stash.js").Stash} stash */
  constructor(stash) {
    this.stash = stash;
    setInterval(() => this.send(), RETRY);
    addEventListener("beforeunload", (event) => stash.overflow.size && event.preventDefault());
  }

  /** @returns {Letter[]} */
  get pending() {
    return this.stash
      .all("outbox:")
      .filter(this.#own)
      .sort((one, other) => one.order - other.order);
  }

  /** @returns {Letter[]} */
  get refused() {
    return this.stash.all("refused:").filter(this.#own);
  }

  /** The other people who have unsent decisions in this browser. @returns {string[]} */
  get others() {
    const theirs = this.stash.all("outbox:").filter((letter) => !this.#own(letter));
    return [...new Set(theirs.map((letter) => letter.sitting.reviewer))];
  }

  #own = (/** @type {Letter} */ letter) => !this.owner || letter.sitting.reviewer === this.owner;

  /** @param {Sitting} sitting @param {Decision} decision @param {string} title @param {string} [scrap] Where the browser keeps unsaved work that this decision settles. */
  post(sitting, decision, title, scrap) {
    const order = (this.pending.at(-1)?.order ?? 0) + 1;
    this.stash.set(`outbox:${decision.id}`, { sitting, decision, title, order, scrap });
    this.changed([]);
  }

  /** Work that has gone on since a decision must outlive its receipt. @param {string} scrap */
  spare(scrap) {
    for (const letter of this.pending.filter((each) => each.scrap === scrap))
      this.stash.set(`outbox:${letter.decision.id}`, { ...letter, scrap: undefined });
  }

  /** @param {Letter} letter */
  dismiss(letter) {
    this.stash.set(`refused:${letter.decision.id}`, null);
    this.changed([]);
  }

  /** Settles once nothing is pending, or sending has failed. */
  send() {
    return (this.#sending ??= this.#drain().finally(() => (this.#sending = undefined)));
  }

  /** A notice is withdrawn with the decision that it is about. @param {Decision} decision @param {string} [notice] */
  #tell({ id, supersedes }, notice) {
    if (!notice && !(supersedes && supersedes === this.stash.get("notice-of"))) return;
    this.stash.set("notice", notice);
    this.stash.set("notice-of", notice && id);
  }

  async #drain() {
    // Another tab may have sent them.
    if (!this.pending.length) return this.changed([]);
    do this.changed(await this.#deliver(this.pending.slice(0, AT_ONCE)));
    while (!this.trouble && this.pending.length);
  }

  /** @param {Letter[]} letters @returns {Promise<Letter[]>} */
  async #deliver(letters) {
    try {
      const answer = await call("decisions", {
        sent: letters.map(({ sitting, decision }) => ({ sitting, decision })),
      });
      this.trouble = answer.failure;
      return letters.slice(0, answer.receipts.length).flatMap((letter, at) => {
        const { refused, notice } = answer.receipts[at];
        if (!refused) this.#tell(letter.decision, notice);
        // Read again, since it may have been spared while the letter was on its way.
        const scrap = this.stash.get(`outbox:${letter.decision.id}`)?.scrap;
        if (scrap && !refused) this.stash.set(scrap, null);
        if (refused) this.stash.set(`refused:${letter.decision.id}`, { ...letter, refused });
        this.stash.set(`outbox:${letter.decision.id}`, null);
        return refused ? [letter] : [];
      });
    } catch (error) {
      this.trouble = explained(error);
      return [];
    }
  }
}
