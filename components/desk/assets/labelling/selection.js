/** Places in a draft, in the code points that the server counts. */

import { find } from "../shell/dom.js";

/** @typedef {{quote: string, start: number, end: number}} Place */

/** @param {string} text */
const countCodePoints = (text) => Array.from(text).length;

/** @param {string} text @param {number} start In code points. @returns {Place} */
function trimPlace(text, start) {
  const quote = text.trim();
  const from = start + text.length - text.trimStart().length;
  return { quote, start: from, end: from + countCodePoints(quote) };
}

/**
 * Finds the occurrence of a place's words that lies nearest to it, in a text that has them.
 * @param {string} text @param {Place} place @returns {Place}
 */
export function findNearest(text, { quote, start }) {
  const near = Array.from(text).slice(0, start).join("").length;
  const found = [text.lastIndexOf(quote, near), text.indexOf(quote, near)].filter((at) => at >= 0);
  const [at] = found.sort((one, other) => Math.abs(one - near) - Math.abs(other - near));
  return trimPlace(quote, countCodePoints(text.slice(0, at)));
}

/**
 * Returns what is selected of one column.
 * @param {HTMLElement} pane
 * @param {string} testid
 * @param {string} draft Its text.
 * @returns {Place | undefined}
 */
export function readSelection(pane, testid, draft) {
  const element = find(pane, `[data-testid="${testid}"]`);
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
  const place = trimPlace(draft.slice(start, end), countCodePoints(draft.slice(0, start)));
  return place.quote ? place : undefined;
}

/**
 * Returns the selected range. Browsers differ in how they give one inside a shadow root.
 * @param {any} root @returns {AbstractRange | undefined}
 */
function selectedRange(root) {
  /** @type {any} */
  const selection = root.getSelection?.() ?? document.getSelection();
  if (!root.getSelection && selection.getComposedRanges)
    return selection.getComposedRanges({ shadowRoots: [root] })[0];
  return selection.rangeCount ? selection.getRangeAt(0) : undefined;
}

/** @param {string} draft @returns {Place[]} */
export function splitSentences(draft) {
  let at = 0;
  return Array.from(
    new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(draft),
    ({ segment }) => {
      const place = trimPlace(segment, at);
      at += countCodePoints(segment);
      return place;
    },
  ).filter(({ quote }) => quote);
}

/**
 * Places words from the right column in the first of these versions that has them, as fields of a mark.
 * Words that an editor typed are in none, and have no place.
 * @param {Place} place @param {(RoundView | undefined)[]} versions @param {RoundView} judged
 * @returns {Partial<DeskDecision>}
 */
export function placeInVersion(place, versions, judged) {
  const holder = versions.find((each) => each?.draft.includes(place.quote));
  if (!holder) return { quote: place.quote };
  return {
    ...findNearest(holder.draft, place),
    round: holder.number,
    original: judged.number,
    assessment: holder.assessment_id,
  };
}
