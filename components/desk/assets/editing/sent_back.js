/** What an editor asked of the loop, and what came of it. It is drawn apart from what the critic said. */

import { button, h } from "../shell/dom.js";
import { formatCount } from "../shell/wording.js";
import { offerVersion } from "./change_commands.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */

/**
 * Draws the request that this round made or answers, if there is one.
 * @param {Screen} screen @param {EditView} view
 */
export function drawSentBack(screen, view) {
  const { run, round } = view;
  const sent = round.on_request ? run.rounds.find(({ number }) => number === round.parent) : round;
  if (!sent?.sent_back) return undefined;
  const { reviewer, note, findings, false_alarms: dropped } = sent.sent_back;
  const answers = run.rounds.filter((each) => each.on_request && each.parent === sent.number);
  return h(
    "section",
    { class: "request", "data-testid": "request" },
    h("h3", {}, `Sent back by ${reviewer}`),
    note && h("p", { class: "typed", dir: "auto" }, note),
    findings.length > 0 && h("ul", { class: "plain" }, findings.map(drawInstruction)),
    !note && !findings.length && h("p", { class: "faint" }, "Everything marked was already mended."),
    dropped.length > 0 &&
      h("p", { class: "faint small" }, `${formatCount(dropped.length, "false alarm")} dropped`),
    answers.map((answer) => drawRevision(screen, answer)),
    run.stop && !answers.length && h("p", { class: "typed faint" }, run.stop.detail),
  );
}

/** @param {Finding} finding */
const drawInstruction = ({ quote, problem, changed_from: was }) =>
  h(
    "li",
    { class: "typed" },
    quote && h("span", { class: "faint" }, `“${quote}” `),
    problem,
    was && h("span", { class: "warn" }, " (changed, not confirmed)"),
  );

/** @param {Screen} screen @param {RoundView} answer */
function drawRevision(screen, { number, kept, gate }) {
  if (kept) return h("p", { class: "faint small" }, `Revised as v${number}`);
  const show = { key: "", label: `Show v${number}'s changes`, run: () => offerVersion(screen, number) };
  return h(
    "div",
    { class: "aside warn" },
    h("p", { class: "typed" }, h("b", {}, `v${number} was not kept. `), gate),
    button(show),
  );
}
