/** Puts the desk into its component. Streamlit calls `mount` again whenever its data or theme changes. */

import { Outbox } from "./saving/outbox.js";
import { BrowserStorage } from "./saving/storage.js";
import { readAddress } from "./shell/address.js";
import { Desk } from "./shell/desk.js";
import { afterPaint, find, h, protectClicks } from "./shell/dom.js";
import { listenForKeys } from "./shell/key_dispatch.js";
import { preloadScripts } from "./shell/preload.js";
import { PHONE, Screen } from "./shell/screen.js";

const STYLES = [
  "shell/controls.css",
  "shell/frame.css",
  "reading/prose.css",
  "reading/blocks.css",
  "reading/side_panel.css",
  "reading/conversation.css",
  "comments/comments.css",
  "reading/verdict_details.css",
  "editing/editing.css",
  "first_draft/first_draft.css",
  "shell/narrow.css",
];

/** @type {WeakMap<ShadowRoot, AbortController>} */
const mounted = new WeakMap();
/**
 * The page's one outbox. It outlives the component, and goes on sending from other pages.
 * @type {Outbox | undefined}
 */
let outbox;
/** The name and role that the desk was drawn for. Either may change while the page is open. */
let mountedFor = "";

/**
 * Draws the desk, unless it is already there for this person.
 * @param {ShadowRoot} parent
 * @param {PageData} page
 * @param {() => void} rename Has the page ask for another name.
 */
export async function mount(parent, page, rename) {
  const person = JSON.stringify([page.reviewer, page.role]);
  if (person !== mountedFor) unmount(parent);
  mountedFor = person;
  if (mounted.has(parent)) return;
  const life = new AbortController();
  mounted.set(parent, life);
  const root = h("div", { class: "desk" });
  await Promise.all(STYLES.map((name) => loadStyle(parent, name)));
  if (life.signal.aborted) return;
  parent.append(root);
  life.signal.addEventListener("abort", () => root.remove());
  openDesk(root, page, rename, life.signal);
}

/** @param {ShadowRoot} parent */
export function unmount(parent) {
  mounted.get(parent)?.abort();
  mounted.delete(parent);
}

/** @param {ShadowRoot} parent @param {string} name */
const loadStyle = (parent, name) =>
  new Promise((onload) =>
    parent.append(h("link", { rel: "stylesheet", href: new URL(name, import.meta.url), onload })),
  );

/** @param {HTMLElement} root @param {PageData} page @param {() => void} rename @param {AbortSignal} signal */
function openDesk(root, page, rename, signal) {
  const shared = (outbox ??= new Outbox(new BrowserStorage(page.scope)));
  shared.owner = page.role ? page.reviewer : undefined;
  /** @type {Screen | undefined} */
  let screen;
  protectClicks(root);

  /** @param {Session} session @param {string} [run] @param {number} [round] */
  function startSession(session, run, round) {
    screen?.desk.stop();
    shared.storage.set("batch", session.batch);
    screen = new Screen(root, new Desk(session, shared, page.role), page.batches, startSession, rename);
    screen.desk.start(run, round);
  }

  shared.onChange = (refused) => {
    // Every refusal, since another tab may have sent this one's decision and got the answer.
    const forgotten = shared.refused.filter((entry) => screen?.desk.ledger.remove(entry.decision));
    if ((refused.length || forgotten.length) && !screen?.activeField) screen?.paint();
    screen?.paintSaveState();
    const resolve = refused.map((entry) => screen?.desk.mode.conflictResolver?.(screen, entry)).find(Boolean);
    if (!screen?.busy) resolve?.();
  };
  // A phone may pay for its data, and is used for labelling.
  if (!PHONE.matches) preloadScripts(page.preload, root, signal);
  PHONE.addEventListener("change", () => screen?.busy || screen?.paint(), { signal });
  listenForKeys(root, () => screen, signal);
  dismissConnectionErrors(() => screen?.activeField?.focus({ preventScroll: true }), signal);
  signal.addEventListener("abort", () => screen?.desk.stop());
  const { session, run, round } = readAddress(page, shared.storage);
  startSession(session, run, round);
}

/**
 * Closes the modal box with which Streamlit answers a lost server. The desk works on, and says so itself.
 * @param {() => void} refocus Gives back the focus that the box took. @param {AbortSignal} signal
 */
function dismissConnectionErrors(refocus, signal) {
  const observer = new MutationObserver(() => {
    const box = find(document, '[role="dialog"]');
    if (!box?.textContent?.includes("Connection error")) return;
    find(box, '[aria-label="Close"]')?.click();
    afterPaint(refocus);
  });
  observer.observe(document.body, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
}
