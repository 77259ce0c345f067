/** One sitting: which item is on screen, how to get to another, and the way to record a decision. */

import { Refusal, call, explained } from "./api.js";
import { Copy } from "./copy.js";
import { afterPaint } from "./dom.js";
import { Ledger, refOf } from "./ledger.js";
import { Queue, keyOf } from "./queue.js";

const RETRY = 2000;
const WATCH = 1000;

export class Desk {
  /** @type {View | undefined} */
  view;
  /** Why there is no view. @type {{finished?: boolean, problem?: string}} */
  vacancy = {};
  /** False from the moment that the item is to change until the new one has been painted. */
  ready = false;
  /** @type {import("./screen.js").Screen | undefined} */
  screen;
  #shownAt = 0;
  /** Counts moves, so that a slow answer cannot replace a later one. */
  #move = 0;

  /** @param {Sitting} sitting @param {import("./outbox.js").Outbox} outbox @param {Fallbacks["role"]} role */
  constructor(sitting, outbox, role) {
    this.role = role;
    this.sitting = sitting;
    this.outbox = outbox;
    this.stash = outbox.stash;
    this.ledger = new Ledger(sitting.reviewer);
    this.queue = new Queue(
      sitting,
      (run, round) => this.decided(run, round),
      () => this.view?.item.next || this.screen?.paintDecisions(),
    );
    const ours = (/** @type {Letter} */ { sitting: { batch, reviewer, mode } }) =>
      batch === sitting.batch && reviewer === sitting.reviewer && mode === sitting.mode;
    for (const letter of outbox.pending.filter(ours)) this.ledger.add(letter.decision);
  }

  get readOnly() {
    return this.role === "viewer";
  }

  /** Commands that change something, which a viewer sees disabled. @param {Command[]} commands */
  changing(commands) {
    return this.readOnly ? commands.map((command) => ({ ...command, disabled: true })) : commands;
  }

  get blind() {
    return ["audit", "compare"].includes(this.sitting.mode);
  }

  /** Which question the verdict keys answer. */
  get question() {
    if (this.sitting.mode === "compare") return "preference";
    return this.sitting.order === "disputed" ? "adjudication" : "verdict";
  }

  get editing() {
    return this.sitting.mode === "edit";
  }

  /** Where items are blind or shared out, the server names a next one only if it sent both together. */
  get next() {
    const item = this.view?.item;
    return (
      item?.next ?? (item && (this.blind || this.queue.rationed) ? this.queue.upcoming(item.ref) : undefined)
    );
  }

  /** @param {Run} run @param {number} round */
  decided(run, round) {
    return Boolean(this.answer(run, round));
  }

  /** The decision that takes an item off this queue. @param {Run} run @param {number} round */
  answer(run, round) {
    return this.editing ? this.ledger.copy(run) : this.ledger.answer(run, round, this.question);
  }

  /** @param {string} [run] @param {number} [round] */
  async start(run, round) {
    // What an earlier tab left unsent goes first, or its items would come up again.
    await this.outbox.send();
    await this.#attempt(async () => {
      const answer = await this.queue.fetch(run, round);
      this.queue.done = answer.done;
      this.ledger.inherit(answer.undoable);
      return answer.at;
    });
  }

  /** Paints what is held at once, then shows anything that has changed since it was fetched. @param {Ref} ref */
  async go(ref) {
    if (!this.queue.held(ref)) return this.#attempt(async () => (await this.queue.fetch(...ref)).at);
    this.#show(ref);
    await this.reload();
  }

  /** Shows the run as it now stands, if that differs. */
  async reload() {
    const view = this.view;
    if (!view) return;
    await this.queue.fetch(...view.item.ref).catch(() => {});
    const fresh = this.queue.held(view.item.ref);
    if (this.view !== view || !fresh) return;
    const moved =
      JSON.stringify([fresh.run.rounds, fresh.run.stop]) !== JSON.stringify([view.run.rounds, view.run.stop]);
    const redecided = view.copy && this.ledger.copy(fresh.run)?.id !== this.ledger.copy(view.run)?.id;
    if (moved || (redecided && !view.copy?.scrap.get())) return this.#show(view.item.ref);
    Object.assign(view, fresh);
    this.screen?.paintDecisions();
    this.queue.refill(view.item.ref);
  }

  async advance() {
    const current = this.view?.item.ref;
    const next = this.queue.upcoming(current);
    if (next && this.queue.held(next) && !this.queue.lapsed) return this.#show(next);
    await this.#attempt(async () => {
      await this.outbox.send();
      // Few, as someone is waiting; but the server still offers what is decided and unsent.
      const count = Math.min(16, 2 + this.outbox.pending.length);
      const answer = await this.queue.fetch(current?.[0], current?.[1], count);
      if (!this.outbox.pending.length) this.queue.done = answer.done;
      const ref = this.queue.upcoming(current);
      return ref && (this.queue.held(ref) ? ref : (await this.queue.fetch(...ref)).at);
    });
  }

  /** @param {number} number */
  async compareWith(number) {
    const view = this.view;
    const other = view?.run.rounds.find((round) => round.number === number);
    if (!view || !other) return;
    try {
      const comparison = await call("pair", {
        sitting: this.sitting,
        run: view.run.id,
        rounds: [view.round.number, number],
      });
      Object.assign(view, { other, comparison, change: undefined });
    } catch (error) {
      this.screen?.say(explained(error));
    }
    if (this.view === view) this.screen?.paint();
  }

  /** Records a decision on the painted item, unless `fields` names another. @param {Partial<Decision>} fields @param {string} [scrap] The key of the unsaved work that it settles. */
  record(fields, scrap) {
    const view = this.view;
    const decision = /** @type {Decision} */ ({
      id: newId(),
      run: view?.run.id,
      round: view?.round.number,
      reviewer: this.sitting.reviewer,
      question: this.question,
      time: new Date().toISOString(),
      seconds: Math.round(performance.now() - this.#shownAt) / 1000,
      ...fields,
    });
    const held = this.queue.held(refOf(decision)) ?? view;
    const counted = () => Number(Boolean(held?.item.position && this.decided(held.run, decision.round)));
    const before = counted();
    this.ledger.add(decision);
    this.queue.done += counted() - before;
    this.outbox.post(this.sitting, decision, held?.run.title ?? decision.run, scrap);
    afterPaint(() => this.outbox.send());
    return decision;
  }

  /** Text that is kept across reloads for the item on screen. @param {string} name */
  scrap(name) {
    const key = `scrap:${JSON.stringify([this.sitting, this.view?.item.ref, name])}`;
    return {
      key,
      get: () => this.stash.get(key),
      set: (/** @type {unknown} */ value) => this.stash.set(key, value),
    };
  }

  stop() {
    this.#move++;
    this.ready = false;
    this.screen = undefined;
  }

  /** @param {() => Promise<Ref | undefined>} find */
  async #attempt(find, quietly = false) {
    const move = ++this.#move;
    if (!quietly) this.ready = false;
    const again = (/** @type {() => void} */ retry) =>
      setTimeout(() => move === this.#move && retry(), RETRY);
    try {
      const ref = await find();
      if (move !== this.#move || !this.screen) return;
      if (ref) return this.#show(ref);
      this.#vacate({ finished: true });
      // A running batch, or another reviewer, may bring more.
      again(() =>
        this.#attempt(
          async () => (await this.queue.fetch(undefined, undefined, 16), this.#firstHeld()),
          true,
        ),
      );
    } catch (error) {
      if (move !== this.#move) return;
      if (!quietly) this.#vacate({ problem: explained(error) });
      if (!(error instanceof Refusal)) again(() => this.#attempt(find, quietly));
    }
  }

  #firstHeld() {
    const ref = this.queue.upcoming();
    return ref && this.queue.held(ref) && ref;
  }

  /** @param {Desk["vacancy"]} vacancy */
  #vacate(vacancy) {
    const same = !this.view && JSON.stringify(vacancy) === JSON.stringify(this.vacancy);
    this.view = undefined;
    this.vacancy = vacancy;
    this.ready = true;
    if (!same) this.screen?.paint();
  }

  /** @param {Ref} ref */
  #show(ref) {
    const held = this.queue.held(ref);
    const numbered = (/** @type {number | undefined} */ number) =>
      held?.run.rounds.find((round) => round.number === number);
    const round = numbered(ref[1]);
    if (!held || !round) return;
    const move = ++this.#move;
    const fresh = !this.view || keyOf(this.view.item.ref) !== keyOf(ref);
    this.ready = false;
    this.view = { ...held, round, other: numbered(held.item.against), comparison: held.item.comparison };
    if (this.editing) this.view.copy = new Copy(this, this.view);
    this.screen?.paint(fresh);
    afterPaint(() => {
      if (move !== this.#move) return;
      this.ready = true;
      if (fresh) this.#shownAt = performance.now();
      this.queue.refill(ref);
      if (!held.run.stop) this.#watch(move);
    });
  }

  /** A run that is still in the loop gains rounds while it is on screen. @param {number} move */
  #watch(move) {
    setTimeout(async () => {
      if (move !== this.#move) return;
      await this.reload();
      this.#watch(move);
    }, WATCH);
  }
}

/** `randomUUID` exists only on secure origins. */
const newId = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(16).padStart(8, "0")).join(
    "",
  );
