/** Draws a stretch of text with its changes and findings. Badges come from CSS, so the text stays exact. */

import { h } from "../shell/dom.js";
import { drawBlocks, drawStyled } from "./blocks.js";
import { continuesPast, isAllMarks } from "./layout.js";

/**
 * @typedef {object} Span
 * @property {number} start
 * @property {number} end
 * @property {number} index
 * @property {"finding" | "open" | "thread"} [kind] What its index counts, if not findings.
 * @property {string} [badge]
 * @property {boolean} [doubt]
 */
/**
 * The part of a change that lies in one block or cell. A change of several paragraphs has several.
 * @typedef {{index: number, change: Change, start: number, end: number}} Part
 */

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
  /** @param {string} text @param {Span[]} spans @param {Layout} [layout] */
  constructor(text, spans = [], layout = undefined) {
    this.slice = createSlicer(text);
    this.length = text.length;
    this.spans = spans;
    this.layout = layout;
  }

  withoutLayout() {
    return Object.assign(new Highlighter("", this.spans), { slice: this.slice });
  }

  /** Draws the whole text. */
  drawAll() {
    return this.drawBlocks(0, this.length, (start, end) => this.draw(start, end));
  }

  /**
   * Draws the blocks between two offsets, each with what `fill` makes of its text.
   * @param {number} start @param {number} end @param {import("./blocks.js").Fill} fill @returns {Child}
   */
  drawBlocks(start, end, fill) {
    return this.layout && start < end ? drawBlocks(this.layout, start, end, fill) : fill(start, end);
  }

  /**
   * Draws the text between two offsets of one block. Findings may overlap, so it is cut at their edges.
   * @param {number} start @param {number} end @param {"addresses" | "all"} [reveal] Which marks to show.
   */
  draw(start, end, reveal) {
    if (start >= end) return [];
    const near = this.spans.filter((span) => span.start < end && span.end > start);
    const inside = near.flatMap((span) => [span.start, span.end]).filter((at) => at > start && at < end);
    const cuts = [...new Set([start, ...inside, end])].sort((one, other) => one - other);
    return cuts.slice(1).map((to, at) => this.#drawPiece(cuts[at], to, near, reveal));
  }

  /** Draws a part of a change, with any marks that the change is about. @param {0 | 2} side @param {Part} part */
  drawPart(side, { change, start, end }) {
    return this.draw(start, end, this.#isAllMarks(change[side], change[side + 1]) ? "all" : "addresses");
  }

  /** @param {number} start @param {number} end */
  #isAllMarks(start, end) {
    return Boolean(this.layout && isAllMarks(this.layout, this.slice, start, end));
  }

  /** @param {number} start @param {number} end @param {Span[]} near @param {"addresses" | "all"} [reveal] */
  #drawPiece(start, end, near, reveal) {
    const covering = near.filter((span) => span.start <= start && span.end >= end);
    const findings = covering.filter(({ kind }) => kind !== "thread");
    if (covering.some((span) => this.#isAllMarks(span.start, span.end))) reveal = "all";
    else if (findings.length) reveal ??= "addresses";
    const text = this.layout
      ? drawStyled(this.layout, this.slice, start, end, reveal)
      : this.slice(start, end);
    if (!covering.length) return text;
    const badges = findings.filter((span) => span.end === end).map((span) => span.badge ?? span.index + 1);
    /** @type {Record<string, string | false | undefined>} */
    const attributes = {
      class: findings.length ? findings.every((span) => span.doubt) && "doubt" : "commented",
      "data-badge": badges.join(",") || undefined,
    };
    for (const [kind, own] of Map.groupBy(covering, (span) => span.kind ?? "finding"))
      attributes[`data-${kind}s`] = own.map((span) => span.index).join(" ");
    return h("mark", attributes, text);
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
 * Returns the rows to draw: those of the comparison, joined where a block or a table goes on in the next.
 * @param {TextDiff} comparison @param {Highlighter[]} sides The earlier text's, then the later's.
 */
export function rowsToDraw({ rows, changes }, sides) {
  /** @type {Change[]} */
  const joined = [];
  for (const row of rows) {
    const last = joined.at(-1);
    if (last && sides.some(({ layout }, at) => layout && continuesPast(layout, row[at * 2])))
      [last[1], last[3]] = [row[1], row[3]];
    else joined.push([...row]);
  }
  return rowsOf({ rows: joined, changes });
}

/**
 * Draws one side of a row: its unchanged text, and whatever `draw` makes of each part of a change.
 * @param {Highlighter} highlighter @param {0 | 2} side Where this side's offsets are in a Change.
 * @param {{row: Change, changes: [number, Change][]}} row
 * @param {(part: Part) => Child} draw
 */
export function drawRowSide(highlighter, side, { row, changes }, draw) {
  let next = 0;
  return highlighter.drawBlocks(row[side], row[side + 1], (at, last) => {
    /** @type {Child[]} */
    const pieces = [];
    for (; next < changes.length; next++) {
      const [index, change] = changes[next];
      const [start, end] = [Math.max(change[side], at), Math.min(change[side + 1], last)];
      if (change[side] >= last && last < row[side + 1]) break;
      pieces.push(highlighter.draw(at, start), draw({ index, change, start, end }));
      at = end;
      if (change[side + 1] > last) break;
    }
    return [...pieces, highlighter.draw(at, last)];
  });
}

/**
 * Draws a part of a change: struck through on the earlier side and underlined on the later.
 * @param {Highlighter} highlighter @param {0 | 2} side @param {Part} part
 */
export function drawChange(highlighter, side, part) {
  const [start, end] = [part.change[side], part.change[side + 1]];
  if (start === end) return h("span", { class: "gap", "data-change": part.index });
  const blank = part.start === start && !highlighter.slice(start, end).trim();
  const attributes = { "data-change": part.index, class: blank && "blank" };
  return h(side ? "ins" : "del", attributes, highlighter.drawPart(side, part));
}
