/** Places in a draft, in the code points that the server counts. */

import { find } from "./dom.js";

/** @typedef {{quote: string, start: number, end: number}} Place */

/** @param {string} text */
const points = (text) => Array.from(text).length;

/** @param {string} text @param {number} start In code points. @returns {Place} */
function trimmed(text, start) {
  const quote = text.trim();
  const from = start + text.length - text.trimStart().length;
  return { quote, start: from, end: from + points(quote) };
}

/** What is selected of the judged draft. @param {HTMLElement} pane @param {string} draft @returns {Place | undefined} */
export function selected(pane, draft) {
  const element = find(pane, '[data-testid="draft"]');
  const range = selectedRange(/** @type {ShadowRoot} */ (pane.getRootNode()));
  if (!element || !range || !element.contains(range.startContainer)) return undefined;
  const upTo = (/** @type {Node} */ node, /** @type {number} */ offset) => {
    const before = document.createRange();
    before.selectNodeContents(element);
    if (element.contains(node)) before.setEnd(node, offset);
    return before.toString().length;
  };
  const [start, end] = [
    upTo(range.startContainer, range.startOffset),
    upTo(range.endContainer, range.endOffset),
  ];
  const place = trimmed(draft.slice(start, end), points(draft.slice(0, start)));
  return place.quote ? place : undefined;
}

/** Browsers differ in how they give a selection inside a shadow root. @param {any} root @returns {AbstractRange | undefined} */
function selectedRange(root) {
  /** @type {any} */
  const selection = root.getSelection?.() ?? document.getSelection();
  if (!root.getSelection && selection.getComposedRanges)
    return selection.getComposedRanges({ shadowRoots: [root] })[0];
  return selection.rangeCount ? selection.getRangeAt(0) : undefined;
}

/** @param {string} draft @returns {Place[]} */
export function sentences(draft) {
  let at = 0;
  return Array.from(
    new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(draft),
    ({ segment }) => {
      const place = trimmed(segment, at);
      at += points(segment);
      return place;
    },
  ).filter(({ quote }) => quote);
}
