/** Edit mode's two columns: the original, and the final text. */

import { draftHighlighter } from "../labelling/marks.js";
import { Highlighter, drawChange, drawRowSide, rowsOf } from "../reading/highlights.js";
import { button, h, select } from "../shell/dom.js";
import { formatCount } from "../shell/wording.js";
import { editCommands, offerVersion, paintCopy, stopTyping } from "./changes.js";
import { foldRows } from "./folds.js";
import { restoreLineEnds } from "./merge.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */
/** @typedef {import("./final_text.js").Copy} Copy */

/** @param {Screen} screen @param {EditView} view */
export function drawEditTexts(screen, view) {
  const { copy } = view;
  const original = draftHighlighter(screen, view);
  const title = h("h2", {}, h("b", {}, `v${view.round.number}`), " the original");
  const heads = h(
    "div",
    { class: "heads" },
    h("div", { class: "head" }, title),
    drawFinalHead(screen, view, copy),
  );
  if (!copy.state.typing) return [heads, drawColumns(screen, view, copy, original)];
  const draft = h(
    "div",
    { class: "cell", "data-testid": "draft" },
    original.draw(0, view.round.draft.length),
  );
  return [heads, h("div", { class: "prose pair" }, draft, drawEditor(screen, copy))];
}

/** @param {Screen} screen @param {EditView} view @param {Copy} copy @param {Highlighter} original */
function drawColumns(screen, view, copy, original) {
  const open = copy.stale ? [] : (copy.recheck?.open ?? []);
  const spans = open.flatMap(({ start, end }, index) =>
    start === undefined || end === undefined ? [] : [{ start, end, index, badge: "!" }],
  );
  const final = new Highlighter(copy.text, spans, "open");
  const cautions = Map.groupBy(copy.cautions, (caution) => caution.change);
  const rows = foldRows(rowsOf(copy.merged.comparison), [original, final], view.unfolded);
  const column = (/** @type {Highlighter} */ highlighter, /** @type {0 | 2} */ side) => {
    const draw = (/** @type {number} */ index, /** @type {Change} */ change) =>
      copy.isTaken(index)
        ? drawChange(highlighter, side, index, change)
        : drawLeftChange(copy, highlighter, side, index, change);
    const cells = rows.map((row) => {
      const text = drawRowSide(highlighter, side, row, draw);
      if (row.fold) return h("div", { class: "cell" }, h("span", { hidden: true }, text));
      const taken = side ? row.changes.filter(([index]) => copy.isTaken(index)) : [];
      return h(
        "div",
        { class: "cell" },
        addWarnings(
          text,
          taken.flatMap(([index]) => cautions.get(index) ?? []),
        ),
      );
    });
    const style = `grid-area: 1 / ${side / 2 + 1} / span ${rows.length || 1}`;
    return h("div", { class: "column", style, "data-testid": side ? "final" : "draft" }, cells);
  };
  const { unfold } = editCommands(screen, view);
  const folds = rows.map(
    ({ fold }, at) =>
      fold &&
      button(
        { ...unfold, label: `${formatCount(fold, "paragraph")} unchanged` },
        { class: "fold", style: `grid-row: ${at + 1}` },
      ),
  );
  return h("div", { class: "prose pair" }, column(original, 0), column(final, 2), folds);
}

/**
 * Puts warnings under their paragraph, above the blank line.
 * Their words come from CSS, so the text stays exact.
 * @param {Child[]} text @param {Caution[]} cautions
 */
function addWarnings(text, cautions) {
  if (!cautions.length) return text;
  const pieces = /** @type {Child[]} */ (/** @type {unknown[]} */ (text).flat(2));
  const last = pieces.at(-1);
  const blank = (typeof last === "string" && /(?<=\n)\r?\n$/.exec(last)?.[0]) || "";
  if (blank) pieces.splice(-1, 1, String(last).slice(0, -blank.length));
  const lines = cautions.map(({ change, message }) =>
    h("span", { class: "caution", "data-change": change, "data-says": `! ${message}` }),
  );
  return [pieces, lines, blank];
}

/**
 * Draws a change that was left: the original's words, with what was offered.
 * @param {Copy} copy
 * @param {Highlighter} highlighter
 * @param {0 | 2} side
 * @param {number} index
 * @param {Change} change
 */
function drawLeftChange(copy, highlighter, side, index, change) {
  const offered = side ? copy.merged.offered(index).trim() : "";
  const attributes = { class: "declined", "data-change": index, "data-offered": offered || undefined };
  return h("span", attributes, highlighter.draw(change[side], change[side + 1]));
}

/** @param {Screen} screen @param {EditView} view @param {Copy} copy */
function drawFinalHead(screen, view, copy) {
  const { version, typing } = copy.state;
  const commands = editCommands(screen, view);
  const title = h("h2", {}, h("b", {}, "Final text"));
  if (typing) {
    return h("div", { class: "head" }, title, commands.done && button(commands.done, { class: "quiet end" }));
  }
  /** @type {[string, string][]} */
  const options = view.run.rounds.map(({ number, kept }) => [
    String(number),
    `from v${number}${kept ? "" : ", refused"}`,
  ]);
  const choice = select("Take changes from", options, String(version), (value) =>
    offerVersion(screen, Number(value)),
  );
  const drop = () => (copy.restore(copy.textOf(version)), screen.paint());
  const edits = copy.handEdited && [
    h("span", { class: "faint" }, "with your edits"),
    !screen.desk.readOnly &&
      button({ key: "", label: "Drop them", run: drop }, { class: "link", title: "They stay in History" }),
  ];
  return h("div", { class: "head" }, title, choice, edits, button(commands.edit, { class: "quiet end" }));
}

/** @param {Screen} screen @param {Copy} copy */
function drawEditor(screen, copy) {
  const before = copy.text;
  const crlf = before.includes("\r\n") && !/(?<!\r)\n/.test(before);
  const field = h("textarea", {
    class: "editor",
    dir: "auto",
    "aria-label": "Final text",
    "data-focus": "editor",
  });
  field.value = before;
  field.addEventListener("input", () => {
    copy.setText(restoreLineEnds(copy.text, field.value, crlf ? "\r\n" : "\n"));
    paintCopy(screen);
  });
  field.addEventListener(
    "keydown",
    (event) => event.key === "Escape" && !event.isComposing && stopTyping(screen, copy),
  );
  return field;
}
