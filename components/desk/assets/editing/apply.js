/** Turns what a finding suggests into a change of the final text, which can then be taken or left. */

import { Refusal } from "../saving/api.js";
import { button } from "../shell/dom.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */

const MAX_LENGTH_SHOWN = 40;

/**
 * Whether the finding says what to do. Rules never remove a claim, so that is offered here.
 * @param {Partial<OpenFinding>} finding
 */
const hasSuggestion = ({ start, replacement, strength, key }) =>
  start !== undefined && !key && (replacement !== undefined || strength === "absent");

/** @param {OpenFinding} finding */
function describeSuggestion({ replacement }) {
  if (!replacement) return replacement === undefined ? "Remove the sentence" : "Remove it";
  return `Say “${replacement.replace(new RegExp(`^(.{${MAX_LENGTH_SHOWN}}).+`, "su"), "$1…")}”`;
}

/** Returns the original's finding as it stands in the final text. @param {EditView} view @param {number} index */
const findOpen = ({ copy, round }, index) =>
  copy.recheck?.open.find(({ origin }) => origin?.[0] === round.number && origin[1] === index);

/** @param {Screen} screen @param {EditView} view @param {() => OpenFinding | undefined} find */
async function apply(screen, view, find) {
  const { copy } = view;
  if (copy.stale) await copy.check();
  if (screen.desk.view !== view) return;
  const finding = find();
  if (!finding || !hasSuggestion(finding)) return screen.say("That finding has nothing to apply.");
  try {
    if (!(await copy.fix(finding))) return;
    await copy.check();
  } catch (error) {
    return screen.notify(error instanceof Refusal ? error.message : "The server cannot be reached.");
  }
  if (screen.desk.view !== view) return;
  screen.paint();
  const { changes } = copy.merged.comparison;
  const index = changes.findIndex((change) => change[3] >= Number(finding.start));
  if (index >= 0) screen.cursor.moveTo("change", index);
  screen.say("Applied. Space leaves the change.");
}

/**
 * Returns the command that applies the current finding, or else the first that has a suggestion.
 * @param {Screen} screen @param {EditView} view @returns {Command}
 */
export function applyCommand(screen, view) {
  const find = () =>
    view.finding === undefined ? view.copy.recheck?.open.find(hasSuggestion) : findOpen(view, view.finding);
  const disabled = screen.desk.readOnly || view.copy.state.typing;
  return { key: "r", label: "Apply", disabled, decides: true, run: () => apply(screen, view, find) };
}

/**
 * Draws the button that applies a finding, if it has a suggestion.
 * @param {Screen} screen @param {EditView} view @param {OpenFinding | undefined} finding
 * @param {string} [label] @param {Record<string, unknown>} [attributes]
 */
export function drawSuggestion(screen, view, finding, label, attributes) {
  if (!finding || !hasSuggestion(finding)) return undefined;
  const command = applyCommand(screen, view);
  const disabled = command.disabled || view.copy.stale;
  const run = () => apply(screen, view, () => finding);
  return button(
    { ...command, key: "", label: label ?? describeSuggestion(finding), disabled, run },
    attributes,
  );
}

/** @param {Screen} screen @param {EditView} view @param {number} index */
export function drawApplyButton(screen, view, index) {
  const run = () => apply(screen, view, () => findOpen(view, index));
  const attributes = { "data-focus": `r${index}`, "data-apply": index, hidden: !canApply(view, index) };
  return button({ ...applyCommand(screen, view), run }, attributes);
}

/** @param {EditView} view @param {number} index */
const canApply = (view, index) => hasSuggestion(findOpen(view, index) ?? {});

/**
 * Shows the button of each finding that is still to apply. Drawing the cards again could swallow a click.
 * @param {Screen} screen @param {EditView} view
 */
export function showApplyButtons(screen, view) {
  for (const each of screen.regions.critique.querySelectorAll("[data-apply]"))
    each.toggleAttribute("hidden", !canApply(view, Number(each.getAttribute("data-apply"))));
}
