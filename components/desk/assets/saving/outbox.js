/**
 * Holds each decision, and each report of a painted item, until the server says that it is on disk.
 * Ids make sending anything twice harmless.
 */

import { call, describeError } from "./api.js";
import { isRemark } from "./ledger.js";

const RETRY_MS = 1000;
const BATCH_SIZE = 20;

/**
 * Returns a stored entry in the present format.
 * Older versions wrote `sitting` for `session` and `scrap` for `autosave`, and gave only the decision an id.
 * @param {any} stored @returns {OutboxEntry}
 */
function upgrade({ sitting, scrap, ...entry }) {
  return { id: entry.decision?.id, session: sitting, autosave: scrap, ...entry };
}

export class Outbox {
  /** Why the pending entries are not getting through. @type {string | undefined} */
  error;
  /** Who is signed in. Other people's entries wait here for them. @type {string | undefined} */
  owner;
  /**
   * Called after any change, with the decisions that have just been refused.
   * @type {(refused: DecisionEntry[]) => void}
   */
  onChange = () => {};
  /** @type {Promise<void> | undefined} */
  #sending;

  /** @param {import("./storage.js").BrowserStorage} storage */
  constructor(storage) {
    this.storage = storage;
    setInterval(() => this.send(), RETRY_MS);
    addEventListener("beforeunload", (event) => storage.overflow.size && event.preventDefault());
  }

  /** Everything that is still to send, in order. @returns {OutboxEntry[]} */
  get #unsent() {
    return this.#read("outbox:")
      .filter(this.#isOwn)
      .sort((one, other) => one.order - other.order);
  }

  /** The unsent decisions, notes and typed texts. */
  get pending() {
    return /** @type {DecisionEntry[]} */ (this.#unsent.filter((entry) => entry.decision));
  }

  /** The decisions that the server refused, until they are dismissed. */
  get refused() {
    return /** @type {DecisionEntry[]} */ (this.#read("refused:").filter(this.#isOwn));
  }

  /** The other people who have unsent decisions in this browser. @returns {string[]} */
  get others() {
    const theirs = this.#read("outbox:").filter((entry) => entry.decision && !this.#isOwn(entry));
    return [...new Set(theirs.map((entry) => entry.session.reviewer))];
  }

  /** @param {"outbox:" | "refused:"} prefix */
  #read(prefix) {
    return this.storage.all(prefix).map(upgrade);
  }

  #isOwn = (/** @type {OutboxEntry} */ entry) => !this.owner || entry.session.reviewer === this.owner;

  /** @param {Omit<OutboxEntry, "order">} entry */
  add(entry) {
    const order = (this.#unsent.at(-1)?.order ?? 0) + 1;
    this.storage.set(`outbox:${entry.id}`, { ...entry, order });
    if (entry.decision) this.onChange([]);
  }

  /**
   * Stops pending decisions from clearing this autosave.
   * Work that has gone on since a decision must outlive its receipt.
   * @param {string} autosave
   */
  keepAutosave(autosave) {
    for (const entry of this.pending.filter((each) => each.autosave === autosave))
      this.storage.set(`outbox:${entry.id}`, { ...entry, autosave: undefined });
  }

  /** @param {DecisionEntry} entry */
  dismiss(entry) {
    this.storage.set(`refused:${entry.id}`, null);
    this.onChange([]);
  }

  /** Sends what is unsent, and resolves once nothing is left or sending has failed. */
  send() {
    return (this.#sending ??= this.#drain().finally(() => (this.#sending = undefined)));
  }

  /**
   * Stores a receipt's notice. A notice is withdrawn with the decision that it is about.
   * @param {DeskDecision} decision @param {string} [notice]
   */
  #updateNotice(decision, notice) {
    const withdrawn = decision.supersedes && decision.supersedes === this.storage.get("notice-of");
    if (isRemark(decision) || !(notice || withdrawn)) return;
    this.storage.set("notice", notice);
    this.storage.set("notice-of", notice && decision.id);
  }

  async #drain() {
    // Another tab may have sent them.
    if (!this.#unsent.length) return this.onChange([]);
    do this.onChange(await this.#deliver(this.#unsent.slice(0, BATCH_SIZE)));
    while (!this.error && this.#unsent.length);
  }

  /**
   * Sends the entries, and returns the decisions that were refused.
   * @param {OutboxEntry[]} entries @returns {Promise<DecisionEntry[]>}
   */
  async #deliver(entries) {
    try {
      const answer = await call("decisions", {
        sent: entries.map(({ session, decision, painted }) => ({ session, decision, painted })),
      });
      this.error = answer.failure;
      return entries.slice(0, answer.receipts.length).flatMap((entry, at) => {
        const { refused, stale, notice } = answer.receipts[at];
        const key = `outbox:${entry.id}`;
        // Read again, since `keepAutosave` may have been called while the entry was on its way.
        const { autosave } = upgrade(this.storage.get(key) ?? {});
        const returned =
          refused && entry.decision && /** @type {DecisionEntry} */ ({ ...entry, refused, stale });
        if (returned) this.storage.set(`refused:${entry.id}`, returned);
        else if (entry.decision) this.#updateNotice(entry.decision, notice);
        if (autosave && !refused) this.storage.set(autosave, null);
        this.storage.set(key, null);
        return returned ? [returned] : [];
      });
    } catch (error) {
      this.error = describeError(error);
      return [];
    }
  }
}
