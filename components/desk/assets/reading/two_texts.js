/** Two texts side by side and marked alike, where neither is the earlier. */

import { h } from "../shell/dom.js";
import { Highlighter, drawRowSide, rowsOf } from "./highlights.js";

/** @typedef {[title: string, text: string, testid?: string]} Side */

/** @param {string} title */
export const drawHeading = (title) => h("div", { class: "head" }, h("h2", {}, h("b", {}, title)));

/** @param {Side} left @param {Side} right @param {TextDiff} comparison */
export function drawSideBySide(left, right, comparison) {
  const rows = rowsOf(comparison);
  const column = (/** @type {Side} */ [, text, testid], /** @type {0 | 2} */ side) => {
    const highlighter = new Highlighter(text);
    const draw = (/** @type {number} */ index, /** @type {Change} */ change) =>
      h("span", { class: "differs", "data-change": index }, highlighter.draw(change[side], change[side + 1]));
    return h(
      "div",
      { class: "column", style: `grid-row: span ${rows.length || 1}`, "data-testid": testid },
      rows.map((row) => h("div", { class: "cell" }, drawRowSide(highlighter, side, row, draw))),
    );
  };
  return [
    h("div", { class: "heads" }, drawHeading(left[0]), drawHeading(right[0])),
    h("div", { class: "prose pair" }, column(left, 0), column(right, 2)),
  ];
}

/**
 * Draws two texts side by side in a scrolling box, for a dialog.
 * @param {Side} left @param {Side} right @param {TextDiff} comparison
 */
export const drawTwoTexts = (left, right, comparison) =>
  h(
    "section",
    {
      class: "two-texts",
      tabindex: 0,
      autofocus: true,
      "aria-label": "The two texts",
      "data-testid": "two-texts",
    },
    drawSideBySide(left, right, comparison),
  );
