/** Edit mode's two columns: the original, and the final text. */

import { threadSpans } from "../comments/threads.js";
import { draftHighlighter } from "../labelling/marks.js";
import { Highlighter, drawChange, drawRowSide, rowsToDraw } from "../reading/highlights.js";
import { chooseLayout } from "../reading/layout.js";
import { button, h, isComposing, select } from "../shell/dom.js";
import { formatCount } from "../shell/wording.js";
import { editCommands, offerVersion, paintCopy, stopTyping } from "./change_commands.js";
import { foldRows } from "./folds.js";
import { restoreLineEnds } from "./merge.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */
/** @typedef {import("./final_text.js").Copy} Copy */
/** @typedef {import("../reading/highlights.js").Part} Part */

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
  const draft = h("div", { class: "cell", "data-testid": "draft" }, original.drawAll());
  return [heads, h("div", { class: "prose pair" }, draft, drawEditor(screen, view))];
}

/** @param {Screen} screen @param {EditView} view @param {Copy} copy @param {Highlighter} original */
function drawColumns(screen, view, copy, original) {
  const open = copy.stale ? [] : (copy.recheck?.open ?? []);
  /** @type {import("../reading/highlights.js").Span[]} */
  const spans = open.flatMap(({ start, end }, index) =>
    start === undefined || end === undefined ? [] : [{ start, end, index, kind: "open", badge: "!" }],
  );
  spans.push(...threadSpans(screen, view, copy.text));
  const final = new Highlighter(copy.text, spans, chooseLayout(screen, copy.text, copy.layout));
  const cautions = Map.groupBy(copy.cautions, (caution) => caution.change);
  const sides = [original, final];
  const unit = view.run.task.format === "code" ? "line" : "paragraph";
  const rows = foldRows(rowsToDraw(copy.merged.comparison, sides), sides, view.unfolded);
  const column = (/** @type {Highlighter} */ highlighter, /** @type {0 | 2} */ side) => {
    const draw = (/** @type {Part} */ part) =>
      copy.isTaken(part.index)
        ? drawChange(highlighter, side, part)
        : drawLeftChange(copy, highlighter, side, part);
    const cells = rows.map((row) => {
      const text = drawRowSide(highlighter, side, row, draw);
      if (row.fold) return h("div", { class: "cell" }, h("div", { hidden: true }, text));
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
    return h(
      "div",
      {
        class: side ? "column final" : "column",
        style,
        "data-title": side ? "Final text" : "The original",
        "data-testid": side ? "final" : "draft",
      },
      cells,
    );
  };
  const { unfold } = editCommands(screen, view);
  const folds = rows.map(
    ({ fold }, at) =>
      fold &&
      button(
        { ...unfold, label: `${formatCount(fold, unit)} unchanged` },
        { class: original.layout ? "fold between-blocks" : "fold", style: `grid-row: ${at + 1}` },
      ),
  );
  return h("div", { class: "prose pair" }, column(original, 0), column(final, 2), folds);
}

/**
 * Puts warnings under their paragraph, above the blank line.
 * Their words come from CSS, so the text stays exact.
 * @param {Child} text @param {Caution[]} cautions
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
 * @param {Copy} copy @param {Highlighter} highlighter @param {0 | 2} side @param {Part} part
 */
function drawLeftChange(copy, highlighter, side, part) {
  const offered = side && part.end === part.change[3] ? copy.merged.offered(part.index).trim() : "";
  const attributes = { class: "declined", "data-change": part.index, "data-offered": offered || undefined };
  return h("span", attributes, highlighter.drawPart(side, part));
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
    `from v${number}${kept ? "" : ", not kept"}`,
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

/** @param {Screen} screen @param {EditView} view */
function drawEditor(screen, { copy, run }) {
  const isCode = run.task.format === "code";
  const before = copy.text;
  const crlf = before.includes("\r\n") && !/(?<!\r)\n/.test(before);
  const field = h("textarea", {
    class: isCode ? "editor code" : "editor",
    dir: isCode ? "ltr" : "auto",
    spellcheck: isCode && "false",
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
    (event) => event.key === "Escape" && !isComposing(event) && stopTyping(screen, copy),
  );
  return field;
}
