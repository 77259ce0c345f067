/** Holds each decision until the server says that it is on disk. Ids make sending it twice harmless. */

import { call, explained } from "./api.js";

const RETRY = 1000;
const AT_ONCE = 20;

export class Outbox {
  /** Why the pending decisions are not getting through. @type {string | undefined} */
  trouble;
  /** @type {(refused: Letter[]) => void} */
  changed = () => {};
  #sending = false;

  /** @param {import("./stash.js").Stash} stash */
  constructor(stash) {
    this.stash = stash;
    setInterval(() => this.send(), RETRY);
    addEventListener("beforeunload", (event) => stash.overflow.size && event.preventDefault());
  }

  /** @returns {Letter[]} */
  get pending() {
    return this.stash.all("outbox:").sort((one, other) => one.order - other.order);
  }

  /** @returns {Letter[]} */
  get refused() {
    return this.stash.all("refused:");
  }

  /** @param {Sitting} sitting @param {Decision} decision @param {string} title */
  post(sitting, decision, title) {
    const order = (this.pending.at(-1)?.order ?? 0) + 1;
    this.stash.set(`outbox:${decision.id}`, { sitting, decision, title, order });
    this.changed([]);
  }

  /** @param {Letter} letter */
  dismiss(letter) {
    this.stash.set(`refused:${letter.decision.id}`, null);
    this.changed([]);
  }

  async send() {
    if (this.#sending) return;
    const letters = this.pending.slice(0, AT_ONCE);
    // Another tab may have sent them.
    if (!letters.length) return this.changed([]);
    this.#sending = true;
    const refused = await this.#deliver(letters);
    this.#sending = false;
    this.changed(refused);
    if (!this.trouble) this.send();
  }

  /** @param {Letter[]} letters @returns {Promise<Letter[]>} */
  async #deliver(letters) {
    try {
      const answer = await call("decisions", {
        sent: letters.map(({ sitting, decision }) => ({ sitting, decision })),
      });
      this.trouble = answer.failure;
      return letters.slice(0, answer.receipts.length).flatMap((letter, at) => {
        const refused = answer.receipts[at].refused;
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
