/** Holds the next items, so that a key paints without waiting for the server. */

import { call } from "../saving/api.js";

const PREFETCH = 12;
/**
 * How many items one request adds. Few, since the server checks each one while decisions wait to be saved.
 */
const FETCH_SIZE = 4;
const CACHE_SIZE = 80;
/** How long a reservation is relied on: less than the shortest that the Labelling page offers. */
const RESERVATION_MS = 45_000;

/** @param {Ref} ref */
export const keyOf = ([run, round]) => `${round}:${run}`;

export class Queue {
  total = 0;
  done = 0;
  canRevise = false;
  /** @type {Items["tags"]} */
  tags = [];
  /** @type {string | undefined} */
  instructions;
  /** What cannot be read of this batch. @type {string | undefined} */
  damage;
  passedOver = 0;
  rationed = false;
  /** An audit that waits for the reviewer. @type {WaitingAudit | undefined} */
  audit;
  /** Each run that someone else has open, with their name. @type {[string, string][]} */
  present = [];
  /** @type {InterruptedRequest[]} */
  brokenOff = [];
  /** Settles once every request so far has had its answer. */
  settled = Promise.resolve();
  #requests = 0;
  #answered = 0;
  #fetchedAt = 0;
  /** @type {Ref[]} */
  #ahead = [];
  /** The fetched items, in order of arrival. @type {Map<string, Item>} */
  #items = new Map();
  /** @type {Map<string, RunView>} */
  #runs = new Map();
  #refilling = false;
  /** @type {Ref | undefined} */
  #current;

  /** @param {import("./desk.js").Desk} desk */
  constructor(desk) {
    this.desk = desk;
  }

  /** Returns the item and its run, if both have been fetched. @param {Ref} ref */
  cached(ref) {
    const [item, run] = [this.#items.get(keyOf(ref)), this.#runs.get(ref[0])];
    return item && run && { item, run };
  }

  /** Whether, after a pause, what was reserved may have gone to someone else. */
  get mayHaveExpired() {
    return this.rationed && Date.now() - this.#fetchedAt > RESERVATION_MS;
  }

  /** Returns the first known item after `current` that is still to decide. @param {Ref} [current] */
  upcoming(current) {
    const from = current ? this.#ahead.findIndex((ref) => keyOf(ref) === keyOf(current)) + 1 : 0;
    return this.#undecided(this.#ahead.slice(from))[0];
  }

  /** What is offered and still to decide, the item on screen included. */
  get unanswered() {
    return this.#undecided(this.#ahead);
  }

  /**
   * Fetches an item and `count` more. With no run, the server says where the reviewer left off.
   * @param {string} [run]
   * @param {number} [round]
   * @param {Partial<ItemsRequest>} [more] Further fields of the request.
   */
  async fetch(run, round, count = 0, more = {}) {
    const { session, outbox, ledger, spoilsAudit } = this.desk;
    const held = [...this.#items.values()].map(({ ref }) => ref).filter((ref) => count && this.cached(ref));
    const stamps = Object.fromEntries(
      held.map(([id]) => [id, this.#runs.get(id)?.stamp]).filter(([, stamp]) => stamp),
    );
    const [request, made, allSent] = [++this.#requests, ledger.count, !outbox.pending.length];

    const answer = await this.#request({
      session,
      run,
      round,
      held,
      stamps,
      count,
      audits: !spoilsAudit,
      ...more,
    });
    // A slow answer must not put back what a later one has replaced.
    const late = request < this.#answered;
    for (const each of answer.runs)
      if (!late || !this.#runs.has(each.id)) addToCache(this.#runs, each.id, each);
    for (const each of answer.items)
      if (!late || !this.cached(each.ref)) addToCache(this.#items, keyOf(each.ref), each);
    if (late) return answer;
    this.#answered = request;
    this.#ahead = [...(answer.at ? [answer.at] : []), ...answer.ahead];
    this.#fetchedAt = Date.now();
    if (allSent && made === ledger.count) this.done = answer.done;
    this.total = answer.total;
    this.passedOver = answer.passed_over;
    this.rationed = answer.rationed;
    this.canRevise = answer.can_revise;
    this.tags = answer.tags;
    this.instructions = answer.instructions;
    this.damage = answer.damage;
    this.audit = answer.audit;
    this.present = answer.present;
    this.brokenOff = answer.broken_off;
    return answer;
  }

  /** @param {ItemsRequest} request */
  #request(request) {
    const asking = call("items", request);
    this.settled = Promise.allSettled([this.settled, asking]).then(() => {});
    return asking;
  }

  /**
   * Drops what others have decided, and gives back what is more than a fair share.
   * @param {Ref} current @param {number} idle
   */
  poll(current, idle) {
    return this.fetch(...current, PREFETCH + FETCH_SIZE, {
      idle,
      all_sent: !this.desk.outbox.pending.length,
    });
  }

  /**
   * Fetches more once few are left. A failure is left for the next call, or for the moment of need.
   * @param {Ref} current
   */
  async refill(current) {
    this.#current = current;
    const from = this.#ahead.findIndex((ref) => keyOf(ref) === keyOf(current));
    const ready = this.#undecided(this.#ahead.slice(from + 1)).filter((ref) => this.cached(ref));
    if (!this.desk.screen || this.#refilling || (from >= 0 && ready.length >= PREFETCH)) return;
    this.#refilling = true;
    const count = Math.min(ready.length, PREFETCH) + FETCH_SIZE;
    const answer = await this.fetch(...current, count).catch(() => {});
    this.#refilling = false;
    if (answer && !this.desk.view?.item.next) this.desk.screen?.paintDecisions();
    // Only while whole steps arrive: a short queue, or long drafts, would never reach enough.
    if (answer && answer.items.length >= FETCH_SIZE) await this.refill(this.#current ?? current);
  }

  /**
   * Returns those that are still to decide. The server does not yet know of decisions in the outbox.
   * @param {Ref[]} refs
   */
  #undecided(refs) {
    return refs.filter(([id, round]) => {
      const run = this.#runs.get(id);
      return !run || !this.desk.isDecided(run, round);
    });
  }
}

/**
 * Sets the key as the newest, and drops the oldest once the cache is full.
 * @template T @param {Map<string, T>} recent @param {string} key @param {T} value
 */
function addToCache(recent, key, value) {
  recent.delete(key);
  recent.set(key, value);
  if (recent.size > CACHE_SIZE) recent.delete(recent.keys().next().value ?? "");
}
