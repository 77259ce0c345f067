/** Asks the server every so often what other people, and the loop, have done. */

import { Refusal, SignedOut } from "../saving/api.js";

const EVERY = 2000;
/** A run that is still in the loop gains rounds while it is on screen. */
const IN_THE_LOOP = 1000;

export class Watch {
  /** Why the server no longer gives the item on screen, as after a deletion. @type {string | undefined} */
  refusal;
  #activeAt = performance.now();
  #life = new AbortController();

  /** @param {import("./desk.js").Desk} desk */
  constructor(desk) {
    this.desk = desk;
    const options = { capture: true, passive: true, signal: this.#life.signal };
    for (const type of ["keydown", "pointerdown", "wheel"])
      addEventListener(type, () => (this.#activeAt = performance.now()), options);
    addEventListener("pagehide", () => desk.leave(), options);
    this.#wait();
  }

  stop() {
    this.#life.abort();
  }

  #wait() {
    const running = this.desk.view && !this.desk.view.run.stop;
    setTimeout(
      () => this.#life.signal.aborted || this.#ask().finally(() => this.#wait()),
      running ? IN_THE_LOOP : EVERY,
    );
  }

  async #ask() {
    const { desk } = this;
    const { view } = desk;
    if (!view || !desk.ready) return;
    try {
      await desk.queue.poll(view.item.ref, (performance.now() - this.#activeAt) / 1000);
      this.refusal = undefined;
    } catch (error) {
      if (error instanceof SignedOut) return desk.shutOut(error.message);
      this.refusal = error instanceof Refusal ? error.message : undefined;
    }
    if (desk.view === view) desk.catchUp();
  }
}
