/** Two texts side by side and marked alike, where neither is the earlier. */

import { h } from "../shell/dom.js";
import { Marker, rowSide, rowsOf } from "./highlights.js";

/** @typedef {[title: string, text: string, testid?: string]} Side */

/** @param {string} title */
export const heading = (title) => h("div", { class: "head" }, h("h2", {}, h("b", {}, title)));

/** @param {Side} left @param {Side} right @param {Comparison} comparison */
export function sideBySide(left, right, comparison) {
  const rows = rowsOf(comparison);
  const column = (/** @type {Side} */ [, text, testid], /** @type {0 | 2} */ side) => {
    const marker = new Marker(text);
    const draw = (/** @type {number} */ index, /** @type {Change} */ change) =>
      h("span", { class: "differs", "data-change": index }, marker.between(change[side], change[side + 1]));
    return h(
      "div",
      { class: "column", style: `grid-row: span ${rows.length || 1}`, "data-testid": testid },
      rows.map((row) => h("div", { class: "cell" }, rowSide(marker, side, row, draw))),
    );
  };
  return [
    h("div", { class: "heads" }, heading(left[0]), heading(right[0])),
    h("div", { class: "prose pair" }, column(left, 0), column(right, 2)),
  ];
}

/** The same, for a dialog. @param {Side} left @param {Side} right @param {Comparison} comparison */
export const twoTexts = (left, right, comparison) =>
  h(
    "section",
    {
      class: "two-texts",
      tabindex: 0,
      autofocus: true,
      "aria-label": "The two texts",
      "data-testid": "two-texts",
    },
    sideBySide(left, right, comparison),
  );
