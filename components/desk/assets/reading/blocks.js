/** Draws headings, lists, tables and code. Every character stays in the page, in order; CSS hides marks. */

import { h } from "../shell/dom.js";
import { isHidden, isInTable, within } from "./layout.js";

/** Draws the text between two offsets of one block or cell. @typedef {(start: number, end: number) => Child} Fill */

/** @type {Partial<Record<Style["looks"][number], keyof HTMLElementTagNameMap>>} */
const TAGS = { bold: "strong", italic: "em", underline: "u", struck: "s", code: "code" };
const SAFE_LINK = /^(https?:\/\/|mailto:)/i;

/**
 * Draws the blocks between two offsets.
 * @param {Layout} layout @param {number} start @param {number} end @param {Fill} fill
 */
export function drawBlocks({ blocks }, start, end, fill) {
  /** @type {HTMLElement[]} */
  const drawn = [];
  /** @type {Block | undefined} */
  let before;
  /** @type {(tag: "table" | "ul" | "ol" | "pre", continues: unknown, name?: string) => HTMLElement} */
  const open = (tag, continues, name) => {
    if (!continues || drawn.at(-1)?.localName !== tag) drawn.push(h(tag, { class: name }));
    return drawn[drawn.length - 1];
  };
  for (const block of within(blocks, start, end).filter((each) => each.start < each.end)) {
    const inTable = drawn.at(-1)?.localName === "table" && before && isInTable(block, before);
    /** @type {Fill} */
    const own = (from, to) => fill(Math.min(Math.max(from, start), end), Math.max(Math.min(to, end), start));
    if (block.cells.length || inTable) open("table", inTable).append(drawRow(block, own));
    else if (block.kind === "item")
      open(block.label === "•" ? "ul" : "ol", true).append(drawBlock(block, own));
    else if (block.kind === "code")
      open("pre", true, block.label && "numbered").append(drawBlock(block, own));
    else drawn.push(drawBlock(block, own));
    if (block.picture) drawn.push(h("div", { class: "picture", role: "img", "aria-label": "A picture" }));
    before = block;
  }
  return drawn.map((each) => (each.localName === "table" ? h("div", { class: "table" }, each) : each));
}

/** @param {Block} block @param {Fill} fill */
function drawBlock({ start, end, kind, level, label, quoted, continues }, fill) {
  const heading = /** @type {"h1"} */ (`h${Math.min(level, 6) || 1}`);
  const tag = kind === "heading" ? heading : kind === "item" ? "li" : quoted ? "blockquote" : "div";
  const attributes = {
    class: `block is-${kind}${quoted ? " quoted" : ""}${continues ? " continues" : ""}`,
    // In the page's outline, a text's headings stand under its column's.
    "aria-level": kind === "heading" && Math.min(level + 2, 6),
    style: level > 0 && kind !== "heading" && `--level: ${level}`,
    "data-label": label,
    dir: kind !== "code" && kind !== "blank" && "auto",
  };
  return h(tag, attributes, fill(start, end));
}

/** @param {Block} block @param {Fill} fill */
function drawRow({ start, end, kind, cells }, fill) {
  if (!cells.length) return h("tr", {}, h("td", { class: "is-syntax", colspan: 2 }, fill(start, end)));
  const drawCell = (/** @type {Cell} */ { start: from, columns, align }, /** @type {number} */ at) =>
    h(
      kind === "header" ? "th" : "td",
      { colspan: columns > 1 && columns, style: align && `text-align: ${align}` },
      fill(from, cells[at + 1]?.start ?? end),
    );
  return h("tr", {}, cells.map(drawCell));
}

/**
 * Draws the text between two offsets with its emphasis and links.
 * @param {Layout} layout @param {(start: number, end: number) => string} slice
 * @param {number} start @param {number} end
 * @param {"addresses" | "all"} [reveal] Which marks to show, since a change or a finding may be about them.
 * @returns {Child[]}
 */
export function drawStyled({ blocks, styles }, slice, start, end, reveal) {
  const marks = { class: reveal === "all" ? "revealed" : "syntax" };
  const [first, second] = within(blocks, start, end);
  if (first?.kind === "syntax" && !second) return [h("span", marks, slice(start, end))];
  /** @type {Child[]} */
  const pieces = [];
  let at = start;
  for (const style of within(styles, start, end)) {
    const [from, to] = [Math.max(style.start, start), Math.min(style.end, end)];
    const text = slice(from, to);
    pieces.push(slice(at, from));
    if (!isHidden(style)) pieces.push(drawStyle(style, text));
    else if (reveal && style.link && text.length > 1) pieces.push(h("span", { class: "revealed" }, text));
    else pieces.push(h("span", marks, text));
    const isReplaced = style.shows && !style.looks.includes("number") && !(text && reveal === "all");
    if (isReplaced && to === style.end) pieces.push(h(text ? "span" : "sup", { "data-shows": style.shows }));
    at = to;
  }
  return [...pieces, slice(at, end)];
}

/** @param {Style} style @param {string} text */
function drawStyle({ looks, link }, text) {
  /** @type {Child} */
  let node = looks.includes("wrap") ? h("span", { class: "wrap" }, text) : text;
  for (const tag of looks.map((look) => TAGS[look])) node = tag ? h(tag, {}, node) : node;
  if (!link || !SAFE_LINK.test(link)) return node;
  const away = { target: "_blank", rel: "noopener noreferrer", draggable: "false" };
  return h("a", { href: link, title: link, ...away }, node);
}
