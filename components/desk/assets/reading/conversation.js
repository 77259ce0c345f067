/** The turns that came before the judged reply, with each tool's name, arguments and result. */

import { h } from "../shell/dom.js";

const SPEAKERS = { system: "Instructions", user: "User", assistant: "Assistant", tool: "Result" };
const MAX_UNFOLDED = 500;
const MAX_UNFOLDED_LINES = 8;
const OPENING_LENGTH = 160;

/** @param {Task} task */
export function drawConversation({ context }) {
  if (!context.length) return undefined;
  return [
    h(
      "div",
      { class: "heads" },
      h("div", { class: "head" }, h("h2", {}, h("b", {}, "Conversation"), " before the reply")),
    ),
    h("ol", { class: "turns", "data-testid": "context" }, context.map(drawTurn)),
  ];
}

/** Returns whether the prompt is the conversation's last turn, or all of its opening ones. @param {Task} task */
export function holdsPrompt({ prompt, context }) {
  const asked = context
    .filter(({ role }) => role === "system" || role === "user")
    .map((each) => each.content);
  return (
    prompt !== undefined &&
    (context.at(-1)?.content === prompt || (asked.length > 1 && asked.join("\n\n") === prompt))
  );
}

/** @param {Message} message */
function drawTurn({ role, content, name, arguments: given, failed }) {
  const isCall = given !== undefined && given !== null;
  const speaker = isCall && role !== "tool" ? "Calls" : SPEAKERS[role];
  const written = isCall && (typeof given === "string" ? given : JSON.stringify(given));
  return h(
    "li",
    { class: `turn is-${isCall ? "tool" : role}` },
    h(
      "p",
      { class: "small" },
      h("b", {}, speaker),
      name && [" ", h("code", {}, h("bdi", {}, name))],
      failed && [" ", h("b", { class: "failed" }, "✗ failed")],
    ),
    written && drawText(written, "data"),
    content
      ? drawText(content, role === "tool" ? "data" : "")
      : !isCall && h("p", { class: "faint" }, "Nothing was logged."),
  );
}

/** Draws a text, folded to its opening if it is long. @param {string} text @param {string} kind */
function drawText(text, kind) {
  const whole = h("div", { class: `typed ${kind}`, dir: "auto" }, text);
  if (text.length <= MAX_UNFOLDED && text.split("\n").length <= MAX_UNFOLDED_LINES) return whole;
  const opening = [
    ...text
      .slice(0, OPENING_LENGTH * 4)
      .trim()
      .replace(/\s+/g, " "),
  ].slice(0, OPENING_LENGTH);
  return h(
    "details",
    {},
    h(
      "summary",
      {},
      h("span", { class: `opening ${kind}`, dir: "auto" }, `${opening.join("")}… `),
      h("span", { class: "unfold" }, `${text.length.toLocaleString("en")} characters`),
    ),
    whole,
  );
}
