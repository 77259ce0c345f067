/** Taking and leaving changes: the commands, and the status bar under the final text. */

import { Refusal, describeError } from "../saving/api.js";
import { button, find, h } from "../shell/dom.js";
import { formatCount } from "../shell/wording.js";
import { describeClashes } from "./conflict.js";
import { editViewOf } from "./copy.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */
/** @typedef {import("./copy.js").Copy} Copy */

/** @param {Screen} screen @param {EditView} view */
export function editCommands(screen, view) {
  const { copy } = view;
  const current = Math.min(view.change ?? 0, copy.count - 1);
  const idle = screen.desk.readOnly || !copy.count || copy.state.typing;
  const withRepaint = (/** @type {() => void} */ change) => () => {
    if (!screen.desk.ready) return;
    change();
    screen.paint();
  };
  return {
    toggle: {
      key: " ",
      label: copy.isTaken(current) ? "Leave" : "Take",
      disabled: idle,
      run: () => screen.desk.ready && toggleChange(screen, view, current),
    },
    takeAll: { key: "a", label: "Take all", disabled: idle, run: withRepaint(() => copy.takeAll(true)) },
    leaveAll: { key: "z", label: "Leave all", disabled: idle, run: withRepaint(() => copy.takeAll(false)) },
    edit: {
      key: "e",
      label: "Edit",
      disabled: screen.desk.readOnly,
      run: () => startTyping(screen, view, copy),
    },
    ...(copy.state.typing && { done: { key: "Escape", label: "Done", run: () => stopTyping(screen, copy) } }),
    unfold: { key: "o", label: "Unfold", run: withRepaint(() => (view.unfolded = !view.unfolded)) },
  };
}

/** Returns the text field, while the editor is typing. @param {Screen} screen */
export const findEditor = (screen) =>
  (editViewOf(screen)?.copy.state.typing && find(screen.regions.texts, ".editor")) || undefined;

/**
 * Draws again what depends on the final text. The field that is being typed in stays as it is.
 * @param {Screen} screen
 */
export function paintCopy(screen) {
  const { view } = screen.desk;
  if (!view) return;
  if (!findEditor(screen)) screen.paintRegions("texts");
  screen.paintRegions("status", "finalFindings");
  screen.cursor.highlight(view);
  screen.paintDecisions();
}

/** @param {Screen} screen @param {EditView} view @param {number} index */
export function toggleChange(screen, { copy }, index) {
  if (screen.desk.readOnly) return;
  copy.toggle(index);
  paintCopy(screen);
  screen.cursor.moveTo("change", index);
}

/**
 * Offers this version's changes, and says what became of any hand edits.
 * @param {Screen} screen @param {number} version
 */
export async function offerVersion(screen, version) {
  const view = editViewOf(screen);
  if (!view) return;
  view.change = undefined;
  try {
    const carried = await view.copy.offer(version);
    if (!carried) return;
    screen.say(`Your edits are kept in v${version}.`);
    screen.notify(describeClashes(carried, `v${version}'s`));
  } catch (error) {
    screen.say(`Your edits could not be carried to v${version}. ${describeError(error)}`);
    paintCopy(screen);
  }
}

/**
 * Opens the editor, with the caret at the current change.
 * @param {Screen} screen @param {EditView} view @param {Copy} copy
 */
function startTyping(screen, view, copy) {
  const start = copy.merged.comparison.changes[view.change ?? -1]?.[2] ?? 0;
  const caret = Array.from(copy.text).slice(0, start).join("").replaceAll("\r\n", "\n").length;
  copy.setTyping(true);
  screen.paint();
  const field = /** @type {HTMLTextAreaElement} */ (find(screen.regions.texts, ".editor"));
  field.setSelectionRange(caret, caret);
  field.focus();
}

/** @param {Screen} screen @param {Copy} copy */
export function stopTyping(screen, copy) {
  copy.setTyping(false);
  screen.paint();
  if (copy.stale) copy.check();
}

/**
 * Draws how many changes are taken, and what the checks say.
 * @param {Screen} screen @param {EditView} view
 */
export function drawStatus(screen, view) {
  const { copy } = view;
  const { previousChange, nextChange } = screen.commands;
  const edit = editCommands(screen, view);
  const { open = [], checks = [] } = copy.recheck ?? {};
  const { cautions, state } = copy;
  const reopen = () => (copy.setMended([]), paintCopy(screen));
  const steps = [previousChange, nextChange].map((command) =>
    button({ ...command, label: "", disabled: !copy.count }, { class: "quiet", "aria-label": command.label }),
  );
  const taken = copy.count - state.left.length;
  const warned = new Set(
    cautions.flatMap(({ change }) => (change !== undefined && copy.isTaken(change) ? [change] : [])),
  );
  const bar = h(
    "div",
    { class: "row" },
    h(
      "b",
      { "data-testid": "taken" },
      copy.count ? `${taken} of ${formatCount(copy.count, "change")} taken` : "No changes",
    ),
    steps,
    [edit.toggle, edit.takeAll, edit.leaveAll].map((command) => button(command, { class: "quiet" })),
    h(
      "span",
      { class: "end", role: "status", "data-testid": "checked" },
      drawCheckSummary(copy, warned.size, checks),
    ),
  );
  const lines = [
    cautions.map(
      ({ change, message }) => change === undefined && h("li", {}, h("b", { class: "warn" }, "! "), message),
    ),
    open.map((finding, index) => drawOpenFinding(screen, copy, finding, index)),
    state.mended.length > 0 &&
      h(
        "li",
        { class: "faint" },
        `Confirmed as mended: ${formatCount(state.mended.length, "finding")}.`,
        !screen.desk.readOnly &&
          button({ key: "", label: "Reopen", run: reopen }, { class: "quiet suggestion" }),
      ),
  ];
  return [bar, h("ul", { class: copy.stale && "stale", "data-testid": "warnings" }, lines)];
}

/** @param {Copy} copy @param {number} warned @param {string[]} checks */
function drawCheckSummary({ stale, error, recheck }, warned, checks) {
  if (stale)
    return h("span", { class: error ? "warn" : "faint", title: error }, error ? "Not checked" : "Checking…");
  const changed = recheck?.open.filter(({ key }) => key).length ?? 0;
  const unfixed = (recheck?.open.length ?? 0) - changed;
  const parts = [
    changed && `${changed} changed, not confirmed`,
    unfixed && `${formatCount(unfixed, "finding")} unfixed`,
    warned && `${formatCount(warned, "change")} to look at`,
  ];
  const title = checks.length ? `Checked again: ${checks.join(", ")}` : "No check applies to this text";
  if (unfixed || changed || warned)
    return h("b", { class: "warn", title }, parts.filter(Boolean).join(" · "));
  return checks.length
    ? h("b", { class: "pass", title }, "✓ Checks pass")
    : h("span", { class: "faint" }, title);
}

/** @param {Screen} screen @param {Copy} copy @param {OpenFinding} finding @param {number} index */
function drawOpenFinding(screen, copy, finding, index) {
  const { blocking, problem, quote, key } = finding;
  const state = `! ${key ? "Changed, not confirmed" : "Unfixed"}${blocking ? ", blocking" : ""}: `;
  const run = () => key && (copy.setMended([...copy.state.mended, key]), paintCopy(screen));
  const confirm = {
    key: "",
    label: "It is mended",
    run,
    decides: true,
    disabled: screen.desk.readOnly || copy.stale,
  };
  const show = () =>
    find(screen.regions.texts, `[data-opens~="${index}"]`)?.scrollIntoView({ block: "center" });
  return h(
    "li",
    { class: "typed", onclick: show },
    h("b", { class: blocking ? "fail" : "warn" }, state),
    problem ?? `“${quote}”`,
    key ? button(confirm, { class: "quiet suggestion" }) : drawSuggestion(screen, copy, finding),
  );
}

/**
 * Draws a button for the fix that a check suggests. Rules never remove a claim, so that is offered here.
 * @param {Screen} screen @param {Copy} copy @param {OpenFinding} finding
 */
function drawSuggestion(screen, copy, finding) {
  const { replacement, strength, start } = finding;
  if (start === undefined || (replacement === undefined && strength !== "absent")) return undefined;
  const label =
    replacement === undefined ? "Remove the sentence" : replacement ? `Say “${replacement}”` : "Remove it";
  const run = async () => {
    try {
      await copy.fix(finding);
    } catch (error) {
      screen.notify(error instanceof Refusal ? error.message : "The server cannot be reached.");
    }
    screen.paint();
  };
  const disabled = screen.desk.readOnly || copy.stale || copy.state.typing;
  return button({ key: "", label, disabled, run, decides: true }, { class: "quiet suggestion" });
}
