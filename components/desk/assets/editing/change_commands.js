/** The commands for taking and leaving changes, and for typing. */

import { describeError } from "../saving/api.js";
import { find } from "../shell/dom.js";
import { showApplyButtons } from "./apply.js";
import { describeClashes } from "./conflict.js";
import { editViewOf } from "./final_text.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */
/** @typedef {import("./final_text.js").Copy} Copy */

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
  const view = editViewOf(screen);
  if (!view) return;
  if (!findEditor(screen)) screen.paintRegions("texts");
  screen.paintRegions("status", "finalFindings");
  showApplyButtons(screen, view);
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
