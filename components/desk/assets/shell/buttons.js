/** The rows of buttons that are always in view. */

import { blindCommands } from "../modes/blind.js";
import { button, h } from "./dom.js";
import { outcome, publishCommands } from "../editing/publish.js";
import { verdictCommands } from "../labelling/verdict.js";

/** @typedef {import("./screen.js").Screen} Screen */

/** @type {Record<string, string>} */
const KEYS = { override: "3", cant_judge: "0", pass: "g", fail: "f" };

/** The key that would give this answer now. It may have been given to an earlier assessment. @param {Decision} given @param {Verdict} [critic] */
function keyOf({ action, verdict = "pass" }, critic) {
  if (action in KEYS || (critic !== "pass" && critic !== "fail")) return KEYS[action] ?? KEYS[verdict];
  return verdict === critic ? "1" : "2";
}

/** @param {Command} command @param {boolean} [on] */
const quiet = (command, on) => button(command, { class: "quiet", "aria-pressed": on?.toString() });
/** @param {string} text */
const caption = (text) => h("span", { class: "caption" }, text);

/** @param {Screen} screen */
export function tools({ commands, desk, showsSources, inline }) {
  return [
    quiet(commands.sources, showsSources),
    !desk.editing && !desk.blind && quiet(commands.inline, inline),
    [commands.recent, commands.link, commands.help].map((command) => quiet(command)),
  ];
}

/** @param {Screen} screen */
export const moves = ({ commands }) =>
  [commands.undo, commands.previous, commands.next].map((command) => quiet(command));

/** @param {Screen} screen @param {View} view */
export function answers(screen, view) {
  const { blind, ledger, question } = screen.desk;
  if (blind) return blindCommands(screen, view).map((command) => button(command));
  const given = ledger.answer(view.run, view.round.number, question);
  const key = given && keyOf(given, view.round.assessment?.verdict);
  return [
    caption(question === "verdict" ? "Critic" : "Ruling"),
    screen.desk
      .changing(verdictCommands(screen, view))
      .map((command) => button(command, { "aria-pressed": String(command.key === key) })),
  ];
}

/** @param {Screen} screen @param {View} view @param {import("../editing/copy.js").Copy} copy */
export const publishing = (screen, view, copy) => [
  caption("Copy"),
  publishCommands(screen, view, copy).map((each) => button(each, { class: each.key === "p" && "primary" })),
  outcome(screen, view),
];
