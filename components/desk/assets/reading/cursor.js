/** The finding and the change in hand, which keys and clicks move. */

import { fill, find } from "../shell/dom.js";
import { standing } from "../editing/changes.js";
import { missedOn } from "../labelling/marks.js";

/** @param {string} kind @param {number} index */
const pointedAt = (kind, index) => `[data-${kind}="${index}"], [data-${kind}s~="${index}"]`;

export class Pointer {
  #screen;

  /** @param {import("../shell/screen.js").Screen} screen */
  constructor(screen) {
    this.#screen = screen;
  }

  /** @param {"finding" | "change"} kind @param {number} by */
  step(kind, by) {
    const { view } = this.#screen.desk;
    if (!view) return;
    const findings = (view.round.assessment?.findings.length ?? 0) + missedOn(this.#screen, view).length;
    const count = kind === "finding" ? findings : (view.copy?.count ?? view.comparison?.changes.length);
    if (count) this.point(kind, ((view[kind] ?? (by > 0 ? -1 : 0)) + by + count) % count);
  }

  /** Brings a finding or a change into view wherever it is drawn. @param {"finding" | "change"} kind @param {number} index */
  point(kind, index) {
    const { view } = this.#screen.desk;
    if (!view) return;
    view[kind] = index;
    if (view.copy && kind === "change") fill(this.#screen.parts.standing, standing(this.#screen, view.copy));
    this.show(view);
    for (const each of [this.#screen.parts.texts, this.#screen.parts.sources, this.#screen.parts.side])
      find(each, pointedAt(kind, index))?.scrollIntoView({ block: "nearest" });
  }

  /** @param {View} view */
  show(view) {
    for (const kind of /** @type {const} */ (["finding", "change"])) {
      const [name, index] = [`current-${kind}`, view[kind]];
      if (index === undefined) continue;
      for (const each of this.#screen.item.querySelectorAll(`.${name}`)) each.classList.remove(name);
      for (const each of this.#screen.item.querySelectorAll(pointedAt(kind, index))) each.classList.add(name);
    }
  }

  /** @param {Event} event */
  click(event) {
    const near = (/** @type {string} */ name) =>
      /** @type {Element} */ (event.target).closest(`[${name}]`)?.getAttribute(name);
    const [finding, change] = [near("data-finding") ?? near("data-findings"), near("data-change")];
    const target = /** @type {Element} */ (event.target);
    if (finding && !target.closest("button")) this.point("finding", parseInt(finding));
    // A drag that selects words also ends in a click.
    if (document.getSelection()?.toString()) return;
    if (change && target.closest('[data-testid="final"] [data-change]:not(.caution)'))
      this.#screen.toggleChange(Number(change));
    else if (change) this.point("change", Number(change));
  }
}
