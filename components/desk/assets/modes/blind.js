/** The blind modes: a verdict on a text alone, and a preference between two. */

import { h } from "../shell/dom.js";
import { drawHeading, drawSideBySide } from "../reading/two_texts.js";
import { describeDecision } from "../shell/wording.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */

/** @param {Screen} screen @param {View} view @returns {Command[]} */
export function blindCommands(screen, view) {
  const { desk } = screen;
  const given = desk.answer(view.run, 0);
  // The first blind answer is the one that counts, so a slip is mended by Undo.
  const disabled = Boolean(given && given.action !== "cant_judge");
  const gives = (
    /** @type {string} */ key,
    /** @type {string} */ label,
    /** @type {Partial<Decision>} */ fields,
  ) => ({
    key,
    label,
    disabled,
    decides: true,
    run: () => {
      if (!desk.ready || desk.view !== view) return;
      const decision = desk.record({ note: screen.note.take() ?? given?.note, ...fields });
      desk.advance();
      screen.say(`${describeDecision(decision)}.`);
    },
  });
  if (desk.session.mode === "compare")
    return [
      gives("a", "A is better", { action: "left" }),
      gives("b", "B is better", { action: "right" }),
      gives("0", "No preference", { action: "no_preference" }),
    ];
  return [
    gives("g", "Good: draft is fine", { action: "label", verdict: "pass" }),
    gives("f", "Needs work", { action: "label", verdict: "fail" }),
    gives("0", "Can't judge", { action: "cant_judge" }),
  ];
}

/** @param {View} view */
export function drawBlindTexts({ round, other, comparison }) {
  if (other && comparison)
    return drawSideBySide(["A", round.draft, "draft"], ["B", other.draft, "other"], comparison);
  const draft = h("div", { class: "cell", "data-testid": "draft" }, round.draft);
  return [h("div", { class: "heads" }, drawHeading("The draft")), h("div", { class: "prose single" }, draft)];
}

/** @param {Screen} screen @param {View} view */
export function drawBlindBar({ desk }, { run }) {
  const given = desk.answer(run, 0);
  const advice =
    desk.session.mode === "compare"
      ? "One is the first draft and one the final, in a random order. Which would you rather send out?"
      : "Drawn at random. The critic's verdict is withheld, so that yours is your own.";
  return [
    h("h1", {}, run.title),
    h("span", { class: "faint" }, advice),
    given &&
      h(
        "span",
        { class: "tag end", "data-testid": "given" },
        `${describeDecision(given)}. Undo to change it.`,
      ),
  ];
}
