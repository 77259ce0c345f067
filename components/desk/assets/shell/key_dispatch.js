/** Turns key presses into commands, and keeps them from Streamlit's own shortcuts. */

import { isBounce } from "./debounce.js";
import { isComposing } from "./dom.js";

const STREAMLIT_KEYS = ["r", "c"];

/**
 * Runs the screen's commands on key presses, until the signal aborts.
 * @param {HTMLElement} root @param {() => import("./screen.js").Screen | undefined} screen
 * @param {AbortSignal} signal
 */
export function listenForKeys(root, screen, signal) {
  // Outside the shadow root a field looks like a plain element, so typing "r" there would rerun the app.
  for (const type of ["keydown", "keyup"])
    root.addEventListener(type, (event) => event.stopPropagation(), { signal });
  // A clicked button must not take the focus, or Space would press it again; nor clear the selection.
  root.addEventListener("mousedown", (event) => targetOf(event).closest("button") && event.preventDefault(), {
    signal,
  });
  addEventListener("keydown", (event) => handleKey(event, root, screen()), { capture: true, signal });
}

/** @param {KeyboardEvent} event @param {HTMLElement} root @param {import("./screen.js").Screen} [screen] */
function handleKey(event, root, screen) {
  if (!screen || root.querySelector("dialog[open]")) return activatesControl(event);
  const field = screen.activeField;
  if (field && !isTyping(event, "input, textarea")) return redirectToField(event, field, screen);
  if (activatesControl(event) || isTyping(event, "input, textarea, select") || hasModifier(event)) return;
  if (document.querySelector('[role="dialog"]')) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const command = screen.allCommands().find((each) => each.key === key);
  if (command || STREAMLIT_KEYS.includes(key)) event.stopPropagation();
  if (!command) return;
  event.preventDefault();
  if (!command.disabled && (command.repeats || !event.repeat) && !isBounce(command, event)) command.run();
}

/**
 * Whether the key presses a focused control. Its repeats are cancelled, so that it does so only once.
 * @param {KeyboardEvent} event
 */
function activatesControl(event) {
  const activates = ["Enter", " "].includes(event.key) && targetOf(event).closest("button, a, summary");
  if (activates && event.repeat) event.preventDefault();
  return Boolean(activates);
}

/**
 * Sends a key to the text that is being written, when a click or a lost connection has taken its focus.
 * @param {KeyboardEvent} event @param {HTMLElement} field @param {import("./screen.js").Screen} screen
 */
function redirectToField(event, field, screen) {
  if (hasModifier(event) || ["Tab", "Shift"].includes(event.key)) return;
  event.stopPropagation();
  if (event.key === "Escape") screen.stopWriting();
  else field.focus({ preventScroll: true });
}

/** @param {Event} event */
function targetOf(event) {
  const [first] = event.composedPath();
  return first instanceof HTMLElement ? first : document.body;
}

/** @param {KeyboardEvent} event @param {string} fields */
const isTyping = (event, fields) =>
  isComposing(event) || targetOf(event).isContentEditable || targetOf(event).matches(fields);

/**
 * Whether Ctrl, Alt or Meta is held. Many layouts type brackets with AltGr, which also reports Ctrl and Alt.
 * @param {KeyboardEvent} event
 */
const hasModifier = (event) =>
  (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
