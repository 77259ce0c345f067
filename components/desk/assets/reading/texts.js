/**
 * The judged draft beside another version, or the two as one text. The judged draft is always on the left.
 */

import { draftHighlighter } from "../labelling/marks.js";
import { button, h, select } from "../shell/dom.js";
import { formatCount } from "../shell/wording.js";
import { Highlighter, drawChange, drawRowSide, rowsOf } from "./highlights.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */

/** @param {Screen} screen @param {View} view */
export function drawTexts(screen, view) {
  const judged = draftHighlighter(screen, view);
  const title = h("h2", {}, h("b", {}, `v${view.round.number}`), " the draft you judge");
  if (!view.other || !view.comparison || screen.showsSources) {
    return [h("div", { class: "heads" }, h("div", { class: "head" }, title)), drawAlone(view, judged)];
  }
  const side = view.round.number < view.other.number ? 0 : 2;
  const highlighters = side
    ? [new Highlighter(view.other.draft), judged]
    : [judged, new Highlighter(view.other.draft)];
  const heads = h(
    "div",
    { class: "heads" },
    h("div", { class: "head" }, title),
    drawOtherHead(screen, view, view.other),
  );
  const rows = rowsOf(view.comparison);
  return [
    heads,
    screen.inline ? drawInline(view, rows, highlighters) : drawColumns(rows, highlighters, side),
  ];
}

/** @param {View} view @param {Highlighter} judged */
function drawAlone(view, judged) {
  const empty = !view.round.draft.trim() && h("p", { class: "faint" }, "This draft is empty.");
  const draft = h("div", { class: "cell", "data-testid": "draft" }, judged.draw(0, view.round.draft.length));
  return h("div", { class: "prose single" }, empty, draft);
}

/**
 * Draws two columns that share the grid's rows, so that paragraphs line up and each column is one element.
 * @param {ReturnType<typeof rowsOf>} rows @param {Highlighter[]} highlighters @param {0 | 2} judgedSide
 */
function drawColumns(rows, highlighters, judgedSide) {
  const column = (/** @type {0 | 2} */ side) => {
    const highlighter = highlighters[side / 2];
    const cells = rows.map((row) =>
      h(
        "div",
        { class: "cell" },
        drawRowSide(highlighter, side, row, (index, change) => drawChange(highlighter, side, index, change)),
      ),
    );
    return h(
      "div",
      {
        class: "column",
        style: `grid-row: span ${rows.length || 1}`,
        "data-testid": side === judgedSide ? "draft" : "other",
      },
      cells,
    );
  };
  return h("div", { class: "prose pair" }, column(judgedSide), column(judgedSide ? 0 : 2));
}

/** @param {View} view @param {ReturnType<typeof rowsOf>} rows @param {Highlighter[]} highlighters */
function drawInline(view, rows, highlighters) {
  const side = highlighters[1].spans.length ? 2 : 0;
  const both = (/** @type {number} */ index, /** @type {Change} */ change) => [
    change[0] < change[1] && drawChange(highlighters[0], 0, index, change),
    change[2] < change[3] && drawChange(highlighters[1], 2, index, change),
  ];
  const cells = rows.map((row) =>
    h("div", { class: "cell" }, drawRowSide(highlighters[side / 2], side, row, both)),
  );
  const exact = h("div", { hidden: true, "data-testid": "draft" }, view.round.draft);
  return h("div", { class: "prose single" }, h("div", { "data-testid": "inline" }, cells), exact);
}

/** @param {Screen} screen @param {View} view @param {RoundView} other */
function drawOtherHead(screen, view, other) {
  const options = view.run.rounds.filter((round) => round.number !== view.round.number);
  const choice = select(
    "Compare with",
    options.map((round) => [String(round.number), `v${round.number} ${describeRelation(view.round, round)}`]),
    String(other.number),
    (number) => screen.desk.compareWith(Number(number)),
  );
  const count = view.comparison?.changes.length ?? 0;
  const { previousChange, nextChange } = screen.commands;
  const steps = count > 0 && [
    button({ ...previousChange, label: "" }, { class: "quiet", "aria-label": previousChange.label }),
    button({ ...nextChange, label: "" }, { class: "quiet", "aria-label": nextChange.label }),
  ];
  return h(
    "div",
    { class: "head" },
    choice,
    h("span", { class: "faint" }, count ? formatCount(count, "change") : "No changes"),
    steps,
  );
}

/** @param {RoundView} judged @param {RoundView} other */
function describeRelation(judged, other) {
  if (other.parent === judged.number) return other.kept ? "its revision" : "its refused revision";
  if (judged.parent === other.number) return "what it revised";
  return `${other.number < judged.number ? "earlier" : "later"}${other.kept ? "" : ", refused"}`;
}
