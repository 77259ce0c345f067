/** Looks up a text's blocks and styles. The server works them out: see redraft/records/layout.py. */

/** @typedef {import("../shell/screen.js").Screen} Screen */

const LINE = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;

/**
 * Returns the layout to draw a text by: none if it is plain, or if the reader has asked for its marks.
 * @param {Screen} screen @param {string} text @param {Layout} [layout] As the server gave it.
 */
export function chooseLayout(screen, text, layout) {
  if (screen.desk.view?.run.task.format === "code") return layOutCode(text);
  return screen.showsMarkup ? undefined : layout;
}

/** Returns a layout with a numbered block for each line. @param {string} text @returns {Layout} */
export function layOutCode(text) {
  let end = 0;
  const blocks = (text.match(LINE) ?? []).map((line, at) => {
    const start = end;
    end += Array.from(line).length;
    const plain = { level: 0, quoted: false, continues: false, picture: false, cells: [] };
    return /** @type {Block} */ ({ ...plain, start, end, kind: "code", label: String(at + 1) });
  });
  return { blocks, styles: [] };
}

/**
 * Returns the blocks or styles that overlap a span. An empty one goes with the text before it.
 * @template {{start: number, end: number}} T @param {T[]} all In order.
 * @param {number} start @param {number} end
 */
export function within(all, start, end) {
  let [first, last] = [0, all.length];
  while (first < last) {
    const middle = (first + last) >> 1;
    if (all[middle].end > start) last = middle;
    else first = middle + 1;
  }
  while (last < all.length && (all[last].start < end || all[last].end === end)) last++;
  return all.slice(first, last);
}

/** Whether the style's characters are marks, which are not drawn. @param {Style} style */
export const isHidden = ({ looks }) => looks.includes("syntax") || looks.includes("number");

/** Whether a span has only marks and space, and so would not be seen. @param {Layout} layout
 * @param {(start: number, end: number) => string} slice @param {number} start @param {number} end
 */
export function isAllMarks({ blocks, styles }, slice, start, end) {
  const lines = within(blocks, start, end).filter(({ kind }) => kind === "syntax");
  const marks = [...lines, ...within(styles, start, end).filter(isHidden)];
  let at = start;
  for (const mark of marks.sort((one, other) => one.start - other.start)) {
    if (at < mark.start && slice(at, mark.start).trim()) return false;
    at = Math.max(at, mark.end);
  }
  return marks.length > 0 && !(at < end && slice(at, end).trim());
}

/** Whether a block or a table goes on past the offset. @param {Layout} layout @param {number} at */
export function continuesPast({ blocks }, at) {
  const [before, after] = within(blocks, at - 1, at + 1);
  if (!after) return Boolean(before && before.start < at && at < before.end);
  return (before.cells.length > 0 || before.kind === "syntax") && isInTable(after, before);
}

/** Whether the block goes on with the table that the one before it is in. @param {Block} block
 * @param {Block} before
 */
export const isInTable = ({ kind }, before) =>
  kind === "row" || (before.kind === "header" && (kind === "header" || kind === "syntax"));

/**
 * Returns a layout for a text after one change, for use until the server has laid it out.
 * New words are never hidden.
 * @param {Layout} layout @param {Change} change @returns {Layout}
 */
export function moveLayout({ blocks, styles }, [a, b, , d]) {
  const move = (/** @type {number} */ at) => (at <= a ? at : Math.max(at - b, 0) + d);
  const isTouched = (/** @type {Style | Block} */ { start, end }) => start < b && end > a;
  const moved = blocks.map((block, at) => ({
    ...block,
    kind: block.kind === "syntax" && block.start <= b && block.end >= a ? "text" : block.kind,
    start: move(block.start),
    end: at === blocks.length - 1 ? block.end - b + d : move(block.end),
    cells: block.cells.map((cell) => ({ ...cell, start: move(cell.start) })),
  }));
  const kept = styles
    .filter((style) => !(isHidden(style) && isTouched(style)))
    .map((style) => {
      const start = style.start === b && style.start < style.end ? d : move(style.start);
      return { ...style, start, end: Math.max(start, move(style.end)) };
    });
  return {
    blocks: /** @type {Block[]} */ (moved).filter(({ start, end }) => start < end),
    styles: kept.filter(({ start, end, shows }) => start < end || shows),
  };
}
