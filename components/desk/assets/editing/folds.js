/** Folds long stretches in which nothing changed and nothing was found. */

/** The fewest characters that are folded. A shorter stretch is quicker to read past than to unfold. */
const MIN_FOLD_LENGTH = 1200;

/** @typedef {ReturnType<typeof import("../reading/highlights.js").rowsOf>[number] & {fold?: number}} Row */

/**
 * Replaces each long, quiet stretch of rows with one fold. A paragraph stays open on each side of it.
 * @param {Row[]} rows
 * @param {import("../reading/highlights.js").Highlighter[]} highlighters
 * @param {boolean} [unfolded]
 * @returns {Row[]}
 */
export function foldRows(rows, highlighters, unfolded) {
  const busy = rows.map(
    ({ row, changes }) =>
      changes.length > 0 ||
      highlighters.some(({ spans }, side) =>
        spans.some(({ start, end }) => start < row[side * 2 + 1] && end > row[side * 2]),
      ),
  );
  if (unfolded || !rows.some(({ changes }) => changes.length)) return rows;
  const quiet = (/** @type {number} */ at) => at < rows.length && !busy[at - 1] && !busy[at] && !busy[at + 1];
  /** @type {Row[]} */
  const result = [];
  for (let at = 0, end = 0; at < rows.length; at = end) {
    for (end = at + 1; quiet(at) && quiet(end);) end++;
    const [first, last] = [rows[at].row, rows[end - 1].row];
    if (quiet(at) && last[1] - first[0] >= MIN_FOLD_LENGTH)
      result.push({ row: [first[0], last[1], first[2], last[3]], changes: [], fold: end - at });
    else result.push(...rows.slice(at, end));
  }
  return result;
}
