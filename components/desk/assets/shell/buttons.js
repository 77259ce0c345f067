/** The rows of buttons that are always in view. */

import { blindCommands } from "../modes/blind.js";
import { button, h } from "./dom.js";
import { drawOutcome, publishCommands } from "../editing/publish.js";
import { verdictCommands } from "../labelling/verdict.js";

/** @typedef {import("./screen.js").Screen} Screen */

/** @type {Record<string, string>} */
const KEYS = { override: "3", cant_judge: "0", pass: "g", fail: "f" };

/**
 * Returns the key that would give this answer now. It may have been given to an earlier assessment.
 * @param {Decision} given @param {Verdict} [critic]
 */
function keyForAnswer({ action, verdict = "pass" }, critic) {
  if (action in KEYS || (critic !== "pass" && critic !== "fail")) return KEYS[action] ?? KEYS[verdict];
  return verdict === critic ? "1" : "2";
}

/** @param {Command} command @param {boolean} [on] */
const drawQuietButton = (command, on) => button(command, { class: "quiet", "aria-pressed": on?.toString() });
/** @param {string} text */
const drawCaption = (text) => h("span", { class: "caption" }, text);

/** @param {Screen} screen */
export function drawTools({ commands, desk, showsSources, inline }) {
  return [
    drawQuietButton(commands.sources, showsSources),
    !desk.editing && !desk.blind && drawQuietButton(commands.inline, inline),
    [commands.history, commands.link, commands.help].map((command) => drawQuietButton(command)),
  ];
}

/** @param {Screen} screen */
export const drawNavigation = ({ commands }) =>
  [commands.undo, commands.previous, commands.next].map((command) => drawQuietButton(command));

/** @param {Screen} screen @param {View} view */
export function drawAnswers(screen, view) {
  const { blind, ledger, question } = screen.desk;
  if (blind) return blindCommands(screen, view).map((command) => button(command));
  const given = ledger.answer(view.run, view.round.number, question);
  const key = given && keyForAnswer(given, view.round.assessment?.verdict);
  return [
    drawCaption(question === "verdict" ? "Critic" : "Ruling"),
    screen.desk
      .disableForViewer(verdictCommands(screen, view))
      .map((command) => button(command, { "aria-pressed": String(command.key === key) })),
  ];
}

/** @param {Screen} screen @param {View} view @param {import("../editing/copy.js").Copy} copy */
export const drawPublishing = (screen, view, copy) => [
  drawCaption("Copy"),
  publishCommands(screen, view, copy).map((each) => button(each, { class: each.key === "p" && "primary" })),
  drawOutcome(screen, view),
];
