/** One session: which item is on screen, how to get to another, and the way to record a decision. */

import { Refusal, call, explained, tell } from "../saving/api.js";
import { Copy } from "../editing/copy.js";
import { afterPaint } from "./dom.js";
import { Ledger, refOf } from "../saving/ledger.js";
import { Queue, keyOf } from "./queue.js";
import { Watch } from "./poller.js";

const RETRY = 2000;

export class Desk {
  /** @type {View | undefined} */
  view;
  /** Why there is no view. @type {{finished?: boolean, problem?: string, audit?: WaitingAudit, then?: Ref}} */
  vacancy = {};
  /** False from the moment that the item is to change until the new one has been painted. */
  ready = false;
  /** @type {import("./screen.js").Screen | undefined} */
  screen;
  #shownAt = 0;
  /** Counts moves, so that a slow answer cannot replace a later one. */
  #move = 0;
  /** The runs that have been reported as painted. @type {Set<string>} */
  #reported = new Set();

  /** @param {ReviewSession} session @param {import("../saving/outbox.js").Outbox} outbox @param {Fallbacks["role"]} role */
  constructor(session, outbox, role) {
    this.role = role;
    this.session = session;
    this.outbox = outbox;
    this.stash = outbox.stash;
    this.ledger = new Ledger(session.reviewer);
    this.queue = new Queue(this);
    this.watch = new Watch(this);
    const ours = (/** @type {Letter} */ { session: { batch, reviewer, mode } }) =>
      batch === session.batch && reviewer === session.reviewer && mode === session.mode;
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
    return ["audit", "compare"].includes(this.session.mode);
  }

  /** Which question the verdict keys answer. */
  get question() {
    if (this.session.mode === "compare") return "preference";
    return this.session.order === "disputed" ? "adjudication" : "verdict";
  }

  get editing() {
    return this.session.mode === "edit";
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
    const view = this.view;
    await this.reload();
    // It was decided after it was fetched, and nothing has been done to it here.
    if (this.view === view && view?.copy?.conflict && !view.copy.scrap.get() && !this.screen?.busy)
      this.#showAgain(view);
  }

  /** Goes to a run as it now stands. @param {string} run */
  open(run) {
    return this.#attempt(async () => (await this.queue.fetch(run)).at);
  }

  /** Fetches the run on screen again. */
  async reload() {
    const view = this.view;
    if (!view) return;
    await this.queue.fetch(...view.item.ref).catch(() => {});
    if (this.view !== view) return;
    this.catchUp();
    this.queue.refill(view.item.ref);
  }

  /** Shows what the queue has learnt of the run on screen. A colleague's text never takes the place of one's own. */
  catchUp() {
    const { view, screen } = this;
    const fresh = view && this.queue.held(view.item.ref);
    if (!view || !fresh || !screen) return;
    const shape = (/** @type {Run} */ { rounds, stop }) => JSON.stringify([rounds, stop]);
    const changed = fresh.run !== view.run && fresh.run.stamp !== view.run.stamp;
    view.outdated ||= fresh.run !== view.run && shape(fresh.run) !== shape(view.run);
    Object.assign(view, fresh);
    if (view.outdated && !screen.busy) return this.#showAgain(view);
    if (changed) view.copy?.outdate();
    screen.paintDecisions();
  }

  async advance() {
    const current = this.view?.item.ref;
    const next = this.queue.upcoming(current);
    if (next && this.queue.held(next) && !this.queue.lapsed) return this.#show(next);
    await this.#attempt(async () => {
      await this.outbox.send();
      // Few, as someone is waiting; but the server still offers what is decided and unsent.
      const count = Math.min(16, 2 + this.outbox.pending.length);
      await this.queue.fetch(current?.[0], current?.[1], count);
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
        session: this.session,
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
      reviewer: this.session.reviewer,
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
    const title = held?.run.title ?? decision.run;
    this.outbox.post({ id: decision.id, session: this.session, decision, title, scrap });
    // Late enough to take along the word that the next item was painted.
    afterPaint(() => setTimeout(() => this.outbox.send()));
    return decision;
  }

  /** Text that is kept across reloads for the item on screen, or for a whole run. @param {string} name @param {string} [run] */
  scrap(name, run) {
    const key = `scrap:${JSON.stringify([this.session, run ?? this.view?.item.ref, name])}`;
    return {
      key,
      get: () => this.stash.get(key),
      set: (/** @type {unknown} */ value) => this.stash.set(key, value),
    };
  }

  /** Whether the reviewer has chosen, in this tab, to work on the batch although an audit waits for them. */
  get spoilsAudit() {
    return this.stash.chosen(this.#choice);
  }

  get #choice() {
    return `spoils-audit:${JSON.stringify([this.session.batch, this.session.reviewer])}`;
  }

  /** @param {Ref} ref */
  spoilAudit(ref) {
    this.stash.choose(this.#choice);
    this.go(ref);
  }

  /** Sends what has been written on the item, before another takes its place. */
  #keepWork() {
    this.view?.copy?.keep();
    this.screen?.note.keep();
  }

  /** Frees what is reserved and unanswered, as the desk is closed. */
  leave() {
    this.view?.copy?.keep();
    tell("leave", { session: this.session, unanswered: this.queue.rationed ? this.queue.unanswered : [] });
  }

  stop() {
    this.view?.copy?.keep();
    // Or a request that is on its way would reserve the drafts again.
    if (this.screen) this.queue.settled.then(() => setTimeout(() => this.leave()));
    this.watch.stop();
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

  /** Takes the item off the screen of someone who may no longer read it. @param {string} problem */
  shutOut(problem) {
    this.#move++;
    this.#vacate({ problem });
  }

  #firstHeld() {
    const ref = this.queue.upcoming();
    return ref && this.queue.held(ref) && ref;
  }

  /** @param {Desk["vacancy"]} vacancy */
  #vacate(vacancy) {
    const same = !this.view && JSON.stringify(vacancy) === JSON.stringify(this.vacancy);
    this.#keepWork();
    this.view = undefined;
    this.vacancy = vacancy;
    this.ready = true;
    if (!same) this.screen?.paint();
  }

  /** Shows the run afresh, under someone who may be about to decide on what it was. @param {View} view */
  #showAgain(view) {
    this.#show(view.item.ref);
    if (this.view) this.view.changedAt = performance.now();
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
    const { audit } = this.queue;
    if (audit && ref[0] !== this.view?.run.id && !this.spoilsAudit) return this.#vacate({ audit, then: ref });
    if (fresh) this.#keepWork();
    else this.view?.copy?.keep();
    this.ready = false;
    this.view = { ...held, round, other: numbered(held.item.against), comparison: held.item.comparison };
    if (this.editing) this.view.copy = new Copy(this, this.view);
    this.screen?.paint(fresh);
    afterPaint(() => {
      this.#reportPainted(held.run, ref[1]);
      if (move !== this.#move) return;
      this.ready = true;
      if (fresh) this.#shownAt = performance.now();
      this.queue.refill(ref);
    });
  }

  /** Only what is painted counts as seen. @param {Run} run @param {number} round */
  #reportPainted(run, round) {
    if (this.#reported.has(run.id)) return;
    this.#reported.add(run.id);
    const known = run.decisions.filter(({ blind }) => blind).map(({ id }) => id);
    const painted = { run: run.id, round, time: new Date().toISOString(), known };
    this.outbox.post({ id: newId(), session: this.session, painted });
    setTimeout(() => this.outbox.send());
  }
}

/** `randomUUID` exists only on secure origins. */
const newId = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(16).padStart(8, "0")).join(
    "",
  );
