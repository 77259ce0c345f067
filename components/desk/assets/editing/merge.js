/** Applies some of a comparison's changes. Mirrors `merge` in redraft/text/diff.py. */

import { createSlicer, rowsOf } from "../reading/highlights.js";

/**
 * Returns the text with all changes but those `left`, and its comparison with the original.
 * That has the same rows and changes, at new offsets.
 * @param {string} original
 * @param {string} proposal
 * @param {TextDiff} comparison
 * @param {Set<number>} left
 */
export function applyChanges(original, proposal, comparison, left) {
  const [from, to] = [createSlicer(original), createSlicer(proposal)];
  /** @type {TextDiff} */
  const moved = { changes: [], rows: [] };
  let [text, at, shift] = ["", 0, 0];
  for (const { row, changes } of rowsOf(comparison)) {
    const start = row[0] + shift;
    for (const [index, [a, b, c, d]] of changes) {
      const length = left.has(index) ? b - a : d - c;
      text += from(at, a) + (left.has(index) ? from(a, b) : to(c, d));
      moved.changes.push([a, b, a + shift, a + shift + length]);
      shift += length - (b - a);
      at = b;
    }
    moved.rows.push([row[0], row[1], start, row[1] + shift]);
  }
  const offered = (/** @type {number} */ index) =>
    to(comparison.changes[index][2], comparison.changes[index][3]);
  return { text: text + from(at, original.length), comparison: moved, offered };
}

/**
 * Returns one change over all that differs, for use until the server has compared the two.
 * @param {string} one @param {string} other @returns {TextDiff}
 */
export function compareRoughly(one, other) {
  const [a, b] = [Array.from(one), Array.from(other)];
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return {
    changes: one === other ? [] : [[head, a.length - tail, head, b.length - tail]],
    rows: [[0, a.length, 0, b.length]],
  };
}

/**
 * Puts the old line ends back into a typed text.
 * A field turns each into \n, which must not count as a change.
 * @param {string} before @param {string} typed @param {string} lineEnd For the lines that are new.
 */
export function restoreLineEnds(before, typed, lineEnd) {
  if (!before.includes("\r")) return typed.replaceAll("\n", lineEnd);
  const plain = (/** @type {string} */ text) => text.replace(/\r\n?/g, "\n");
  const [start, end, , typedEnd] = compareRoughly(plain(before), typed).changes[0] ?? [0, 0, 0, 0];
  const old = before.match(/\r\n|./gsu) ?? [];
  const added = createSlicer(typed)(start, typedEnd).replaceAll("\n", lineEnd);
  const text = old.slice(0, start).join("") + added + old.slice(end).join("");
  // A lone \r that has come to stand before a \n would swallow it.
  return plain(text) === typed ? text : typed;
}
