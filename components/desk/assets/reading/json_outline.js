/** Lays a source that is one line of JSON out as an outline. No character is added, so offsets still hold. */

import { h } from "../shell/dom.js";

/** The longest source that is laid out. Beyond this, its lines would slow the next key. */
const MAX_LENGTH = 30_000;
const MAX_INDENT = 6;
const TOKEN = /(?<key>"(?:[^"\\]|\\.)*"\s*:\s*)|"(?:[^"\\]|\\.)*"|[{[,]\s*|[^"{[,\]}]+|[\]}]/gu;

/** @typedef {{start: number, value: number, end: number, depth: number}} Line Its key ends at `value`. */

/**
 * Whether the text is a JSON object or list on one line, and short enough to lay out.
 * @param {string} text
 */
export function isOneLineJson(text) {
  if (text.length > MAX_LENGTH || !/^\s*[{[]/.test(text) || text.trim().includes("\n")) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** @param {string} text @param {import("./highlights.js").Highlighter} highlighter */
export const drawOutline = (text, highlighter) =>
  splitIntoLines(text).map(({ start, value, end, depth }) =>
    h(
      "div",
      { class: "entry", style: `--depth: ${Math.min(depth, MAX_INDENT)}` },
      value > start && h("span", { class: "faint" }, highlighter.draw(start, value)),
      highlighter.draw(value, end),
    ),
  );

/**
 * Returns a line for each key, and for each object or list in a list. Offsets count code points.
 * @param {string} text
 */
export function splitIntoLines(text) {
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
