/** Draws a stretch of text with its changes and findings. Badges come from CSS, so the text stays exact. */

import { h } from "../shell/dom.js";

/** @typedef {{start: number, end: number, index: number, badge?: string, doubt?: boolean}} Span */

/**
 * Returns a function that slices the text by code points, as the server counts.
 * JavaScript counts UTF-16 units.
 * @param {string} text
 */
export function createSlicer(text) {
  const points = /[\uD800-\uDBFF]/.test(text) ? Array.from(text) : undefined;
  return (/** @type {number} */ start, /** @type {number} */ end) =>
    points ? points.slice(start, end).join("") : text.slice(start, end);
}

/**
 * Whether code only asks a person to look at the place, without claiming a fault.
 * @param {Partial<Finding>} finding
 */
export const isDoubt = ({ unverified, found_by: finder = "" }) =>
  unverified !== undefined && (finder.endsWith(" check") || finder.endsWith("verifier"));

/** @param {Partial<Finding>[]} findings @returns {Span[]} */
export const findingSpans = (findings) =>
  findings.flatMap(({ start, end, ...rest }, index) =>
    start !== undefined && end !== undefined ? [{ start, end, index, doubt: isDoubt(rest) }] : [],
  );

export class Highlighter {
  /**
   * @param {string} text
   * @param {Span[]} spans
   * @param {"finding" | "open"} kind What the spans' indexes count.
   */
  constructor(text, spans = [], kind = "finding") {
    this.slice = createSlicer(text);
    this.spans = spans;
    this.kind = kind;
  }

  /**
   * Draws the text between two offsets. Findings may overlap, so it is cut wherever one starts or ends.
   * @param {number} start @param {number} end
   */
  draw(start, end) {
    if (start >= end) return [];
    const near = this.spans.filter((span) => span.start < end && span.end > start);
    const inside = near.flatMap((span) => [span.start, span.end]).filter((at) => at > start && at < end);
    const cuts = [...new Set([start, ...inside, end])].sort((one, other) => one - other);
    return cuts.slice(1).map((to, at) => this.#drawPiece(cuts[at], to, near));
  }

  /** @param {number} start @param {number} end @param {Span[]} near */
  #drawPiece(start, end, near) {
    const covering = near.filter((span) => span.start <= start && span.end >= end);
    if (!covering.length) return this.slice(start, end);
    const badges = covering.filter((span) => span.end === end).map((span) => span.badge ?? span.index + 1);
    const attributes = {
      [`data-${this.kind}s`]: covering.map((span) => span.index).join(" "),
      class: covering.every((span) => span.doubt) ? "doubt" : undefined,
      "data-badge": badges.join(",") || undefined,
    };
    return h("mark", attributes, this.slice(start, end));
  }
}

/**
 * Returns each row with its changes, and their positions among all of them. No change crosses a row's edge.
 * @param {TextDiff} comparison @returns {{row: Change, changes: [number, Change][]}[]}
 */
export function rowsOf({ rows, changes }) {
  let at = 0;
  return rows.map((row) => {
    /** @type {[number, Change][]} */
    const own = [];
    for (; at < changes.length && changes[at][1] <= row[1] && changes[at][3] <= row[3]; at++)
      own.push([at, changes[at]]);
    return { row, changes: own };
  });
}

/**
 * Draws one side of a row: its unchanged text, and whatever `draw` makes of each change.
 * @param {Highlighter} highlighter @param {0 | 2} side Where this side's offsets are in a Change.
 * @param {{row: Change, changes: [number, Change][]}} row
 * @param {(index: number, change: Change) => Child} draw
 */
export function drawRowSide(highlighter, side, { row, changes }, draw) {
  /** @type {Child[]} */
  const pieces = [];
  let at = row[side];
  for (const [index, change] of changes) {
    pieces.push(highlighter.draw(at, change[side]), draw(index, change));
    at = change[side + 1];
  }
  return [...pieces, highlighter.draw(at, row[side + 1])];
}

/**
 * Draws a change: struck through on the earlier side and underlined on the later.
 * @param {Highlighter} highlighter @param {0 | 2} side @param {number} index @param {Change} change
 */
export function drawChange(highlighter, side, index, change) {
  const [start, end] = [change[side], change[side + 1]];
  if (start === end) return h("span", { class: "gap", "data-change": index });
  const blank = !highlighter.slice(start, end).trim();
  return h(
    side ? "ins" : "del",
    { "data-change": index, class: blank && "blank" },
    highlighter.draw(start, end),
  );
}
