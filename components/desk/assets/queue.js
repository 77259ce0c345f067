/** Holds the next items, so that a key paints without waiting for the server. */

import { call } from "./api.js";

const ENOUGH = 12;
/** Few, since the server checks each one while decisions wait to be saved. */
const AT_ONCE = 4;
const KEPT = 80;
/** Milliseconds; less than the shortest reservation that the Labelling page offers. */
const TRUSTED = 45_000;

/** @param {Ref} ref */
export const keyOf = ([run, round]) => `${round}:${run}`;

export class Queue {
  total = 0;
  done = 0;
  canRevise = false;
  /** What cannot be read of this batch. @type {string | undefined} */
  damage;
  passedOver = 0;
  rationed = false;
  #fetchedAt = 0;
  /** @type {Ref[]} */
  #ahead = [];
  /** In order of arrival. @type {Map<string, Item>} */
  #items = new Map();
  /** @type {Map<string, Run>} */
  #runs = new Map();
  #refilling = false;
  /** @type {Ref | undefined} */
  #current;

  /** @param {Sitting} sitting @param {(run: Run, round: number) => boolean} decided @param {() => void} refilled */
  constructor(sitting, decided, refilled) {
    this.refilled = refilled;
    this.sitting = sitting;
    this.decided = decided;
  }

  /** @param {Ref} ref */
  held(ref) {
    const [item, run] = [this.#items.get(keyOf(ref)), this.#runs.get(ref[0])];
    return item && run && { item, run };
  }

  /** After a pause, what was reserved may have gone to someone else. */
  get lapsed() {
    return this.rationed && Date.now() - this.#fetchedAt > TRUSTED;
  }

  /** The first known item that is still to decide. @param {Ref} [current] */
  upcoming(current) {
    const from = current ? this.#ahead.findIndex((ref) => keyOf(ref) === keyOf(current)) + 1 : 0;
    return this.#waiting(this.#ahead.slice(from))[0];
  }

  /** With no run, the server says where the reviewer left off. @param {string} [run] @param {number} [round] */
  async fetch(run, round, count = 0) {
    const held = [...this.#items.values()].map(({ ref }) => ref).filter((ref) => count && this.held(ref));
    /** @type {Items} */
    const answer = await call("items", { sitting: this.sitting, run, round, held, count });
    for (const each of answer.runs) renew(this.#runs, each.id, each);
    for (const each of answer.items) renew(this.#items, keyOf(each.ref), each);
    this.#ahead = [...(answer.at ? [answer.at] : []), ...answer.ahead];
    this.total = answer.total;
    this.passedOver = answer.passed_over;
    this.rationed = answer.rationed;
    this.#fetchedAt = Date.now();
    this.canRevise = answer.can_revise;
    this.damage = answer.damage;
    return answer;
  }

  /** Fetches more once few are left. A failure is left for the next call, or for the moment of need. @param {Ref} current */
  async refill(current) {
    this.#current = current;
    const from = this.#ahead.findIndex((ref) => keyOf(ref) === keyOf(current));
    const ready = this.#waiting(this.#ahead.slice(from + 1)).filter((ref) => this.held(ref));
    if (this.#refilling || (from >= 0 && ready.length >= ENOUGH)) return;
    this.#refilling = true;
    const count = Math.min(ready.length, ENOUGH) + AT_ONCE;
    const answer = await this.fetch(...current, count).catch(() => {});
    this.#refilling = false;
    if (answer) this.refilled();
    // Only while whole steps arrive: a short queue, or long drafts, would never reach enough.
    if (answer && answer.items.length >= AT_ONCE) await this.refill(this.#current ?? current);
  }

  /** The server does not yet know of decisions that are in the outbox. @param {Ref[]} refs */
  #waiting(refs) {
    return refs.filter(([id, round]) => {
      const run = this.#runs.get(id);
      return !run || !this.decided(run, round);
    });
  }
}

/** @template T @param {Map<string, T>} recent @param {string} key @param {T} value */
function renew(recent, key, value) {
  recent.delete(key);
  recent.set(key, value);
  if (recent.size > KEPT) recent.delete(recent.keys().next().value ?? "");
}
