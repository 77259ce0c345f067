/** The comments beside a draft: writing one, replying and resolving. None of them is a verdict. */

import { readSelection } from "../labelling/selection.js";
import { button, h, openDialog } from "../shell/dom.js";
import { formatCount, formatTime } from "../shell/wording.js";
import { threadsOf } from "./threads.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */
/** @typedef {import("./threads.js").Thread} Thread */

const MAX_QUOTE_SHOWN = 160;

/** @param {Screen} screen @param {View} view */
export function drawComments(screen, view) {
  const threads = threadsOf(screen, view);
  const cards = (/** @type {boolean} */ resolved) =>
    threads.flatMap((each, index) =>
      each.resolved === resolved ? [drawThread(screen, view, each, index)] : [],
    );
  const [open, resolved] = [cards(false), cards(true)];
  return [
    open.length > 0 && [
      h("h3", {}, formatCount(open.length, "comment")),
      h("ol", { class: "threads", "data-testid": "comments" }, open),
    ],
    resolved.length > 0 &&
      h(
        "details",
        { "data-testid": "resolved", open: screen.regions.comments.querySelector("[open]") !== null },
        h("summary", {}, formatCount(resolved.length, "resolved comment")),
        h("ol", { class: "threads" }, resolved),
      ),
  ];
}

/** @param {string} [quote] */
const drawQuote = (quote) =>
  quote &&
  h("blockquote", { dir: "auto" }, quote.replace(new RegExp(`^(.{${MAX_QUOTE_SHOWN}}).+`, "su"), "$1…"));

/** @param {Screen} screen @param {View} view @param {Thread} thread @param {number} index */
function drawThread(screen, view, thread, index) {
  const { id, round, resolved } = thread;
  const { readOnly, session } = screen.desk;
  /** @type {(label: string, run: () => void) => Child} */
  const drawAction = (label, run) =>
    !readOnly && button({ key: "", label, run, decides: true }, { class: "link", "data-focus": label + id });
  const messages = thread.messages.map(({ author, text, time, decision }) => [
    h(
      "p",
      { class: "row small" },
      h("b", {}, h("bdi", {}, author)),
      h(
        "span",
        { class: "faint name" },
        [time && formatTime(time), !decision && "in Word"].filter(Boolean).join(" · "),
      ),
      decision?.reviewer === session.reviewer &&
        drawAction("Remove", () => record(screen, view, { round, action: "undo", supersedes: decision.id })),
    ),
    h("p", { class: "typed" }, text),
  ]);
  const toggle = () => record(screen, view, { round, thread: id, action: resolved ? "reopen" : "resolve" });
  return h(
    "li",
    { "data-thread": index, class: view.thread === index ? "current-thread" : "" },
    drawQuote(thread.quote),
    messages,
    h(
      "p",
      { class: "row actions" },
      !resolved && drawAction("Reply…", () => openCommentDialog(screen, view, thread)),
      drawAction(resolved ? "Reopen" : "Resolve", toggle),
    ),
  );
}

/** @param {Screen} screen @param {View} view @param {Partial<DeskDecision>} fields */
function record(screen, view, fields) {
  if (screen.desk.view !== view) return;
  screen.desk.record({ question: "comment", original: view.round.number, seconds: undefined, ...fields });
  screen.paint();
}

/**
 * Asks for a comment on the selected words, or else on the whole draft; or for a reply.
 * @param {Screen} screen @param {View} view @param {Thread} [thread]
 */
export function openCommentDialog(screen, view, thread) {
  const place =
    readSelection(screen.regions.texts, "draft", view.round.draft) ??
    screen.desk.mode.readOtherSelection?.(screen, view);
  const autosave = screen.desk.autosave(`comment${thread?.id ?? ""}`);
  const field = h(
    "textarea",
    { rows: 3, maxlength: 20_000, dir: "auto", autofocus: true, oninput: () => autosave.set(field.value) },
    autosave.get(),
  );
  const about = thread
    ? h("p", { class: "typed aside" }, thread.messages.at(-1)?.text)
    : (drawQuote(place?.quote) ??
      h("p", { class: "faint" }, "On the whole draft. To comment on some words, select them first."));
  const label = thread ? "Reply" : "Comment";
  openDialog(screen.root, label, [about, h("label", {}, `Your ${label.toLowerCase()}`, field)], {
    label,
    submit: () => {
      if (!field.value.trim()) return `Write your ${label.toLowerCase()}, or cancel.`;
      autosave.set(null);
      const where = thread ? { thread: thread.id, round: thread.round } : place;
      record(screen, view, { ...where, action: "comment", note: field.value });
      screen.cursor.moveTo(
        "thread",
        threadsOf(screen, view).findLastIndex(({ id }) => !thread || id === thread.id),
      );
    },
  });
}
