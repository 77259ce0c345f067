/** Turns key presses into commands, and keeps them from Streamlit's own shortcuts. */

const STREAMLIT_KEYS = ["r", "c"];

/**
 * @param {HTMLElement} root @param {() => Command[]} commands
 * @param {AbortSignal} signal
 */
export function listenForKeys(root, commands, signal) {
  // Outside the shadow root a field looks like a plain element, so typing "r" there would rerun the app.
  for (const type of ["keydown", "keyup"])
    root.addEventListener(type, (event) => event.stopPropagation(), { signal });
  // A clicked button must not take the focus, or Space would press it again; nor clear the selection.
  root.addEventListener("mousedown", (event) => target(event).closest("button") && event.preventDefault(), {
    signal,
  });
  addEventListener("keydown", (event) => press(event, root, commands), { capture: true, signal });
}

/** @param {KeyboardEvent} event @param {HTMLElement} root @param {() => Command[]} commands */
function press(event, root, commands) {
  const activates = ["Enter", " "].includes(event.key) && target(event).closest("button, a, summary");
  if (activates && event.repeat) event.preventDefault();
  if (activates || isTyping(event) || hasModifier(event) || root.querySelector("dialog[open]")) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const command = commands().find((each) => each.key === key);
  if (command || STREAMLIT_KEYS.includes(key)) event.stopPropagation();
  if (!command) return;
  event.preventDefault();
  if (!command.disabled && (command.repeats || !event.repeat)) command.run();
}

/** @param {Event} event */
function target(event) {
  const [first] = event.composedPath();
  return first instanceof HTMLElement ? first : document.body;
}

/** @param {KeyboardEvent} event */
const isTyping = (event) =>
  event.isComposing || target(event).isContentEditable || target(event).matches("input, textarea, select");

/** Many layouts type brackets with AltGr, which also reports Ctrl and Alt. @param {KeyboardEvent} event */
const hasModifier = (event) =>
  (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
