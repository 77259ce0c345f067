/** Lays a source that is one line of JSON out as an outline. No character is added, so offsets still hold. */

import { h } from "../shell/dom.js";

/** Beyond this, its lines would slow the next key. */
const LONGEST = 30_000;
const DEEPEST = 6;
const TOKEN = /(?<key>"(?:[^"\\]|\\.)*"\s*:\s*)|"(?:[^"\\]|\\.)*"|[{[,]\s*|[^"{[,\]}]+|[\]}]/gu;

/** @typedef {{start: number, value: number, end: number, depth: number}} Line Its key ends at `value`. */

/** @param {string} text */
export function isRecord(text) {
  if (text.length > LONGEST || !/^\s*[{[]/.test(text) || text.trim().includes("\n")) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** @param {string} text @param {import("./highlights.js").Marker} marker */
export const outline = (text, marker) =>
  lines(text).map(({ start, value, end, depth }) =>
    h(
      "div",
      { class: "entry", style: `--depth: ${Math.min(depth, DEEPEST)}` },
      value > start && h("span", { class: "faint" }, marker.between(start, value)),
      marker.between(value, end),
    ),
  );

/** A line for each key, and for each object or list in a list. Offsets count code points. @param {string} text */
function lines(text) {
  /** @type {Line[]} */
  const found = [{ start: 0, value: 0, end: 0, depth: 0 }];
  let [depth, onlyBrackets, afterKey] = [0, true, false];
  for (const { 0: token, groups } of text.matchAll(TOKEN)) {
    const [isKey, opens] = [Boolean(groups?.key), "{[".includes(token[0])];
    const { end } = found[found.length - 1];
    if (!onlyBrackets && (isKey || (opens && !afterKey)))
      found.push({ start: end, value: end, end, depth: isKey ? depth - 1 : depth });
    const line = found[found.length - 1];
    line.end += Array.from(token).length;
    if (isKey) line.value = line.end;
    depth += opens ? 1 : "]}".includes(token) ? -1 : 0;
    onlyBrackets = opens ? !afterKey : onlyBrackets && !token.trim();
    afterKey = isKey;
  }
  return found;
}
