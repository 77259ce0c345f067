/** Asks the server every so often what other people, and the loop, have done. */

import { Refusal, SignedOut } from "../saving/api.js";

const INTERVAL_MS = 2000;
/** The interval for a run that is still in the loop, which gains rounds while it is on screen. */
const RUNNING_INTERVAL_MS = 1000;

export class Poller {
  /** Why the server no longer gives the item on screen, as after a deletion. @type {string | undefined} */
  refusal;
  #activeAt = performance.now();
  #stopped = new AbortController();

  /** @param {import("./desk.js").Desk} desk */
  constructor(desk) {
    this.desk = desk;
    const options = { capture: true, passive: true, signal: this.#stopped.signal };
    for (const type of ["keydown", "pointerdown", "wheel"])
      addEventListener(type, () => (this.#activeAt = performance.now()), options);
    addEventListener("pagehide", () => desk.leave(), options);
    this.#schedule();
  }

  stop() {
    this.#stopped.abort();
  }

  #schedule() {
    const running = this.desk.view && !this.desk.view.run.stop;
    setTimeout(
      () => this.#stopped.signal.aborted || this.#poll().finally(() => this.#schedule()),
      running ? RUNNING_INTERVAL_MS : INTERVAL_MS,
    );
  }

  async #poll() {
    const { desk } = this;
    const { view } = desk;
    if (!view || !desk.ready) return;
    try {
      await desk.queue.poll(view.item.ref, (performance.now() - this.#activeAt) / 1000);
      this.refusal = undefined;
    } catch (error) {
      if (error instanceof SignedOut) return desk.showSignedOut(error.message);
      this.refusal = error instanceof Refusal ? error.message : undefined;
    }
    if (desk.view === view) desk.catchUp();
  }
}
