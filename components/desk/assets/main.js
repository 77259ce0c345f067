/** Puts the desk into its component. Streamlit calls `mount` again whenever its data or theme changes. */

import { readAddress } from "./shell/address.js";
import { reopenRefused } from "./editing/conflict.js";
import { Desk } from "./shell/desk.js";
import { afterPaint, find, h } from "./shell/dom.js";
import { listenForKeys } from "./shell/keys.js";
import { isComparable } from "./shell/notices.js";
import { Outbox } from "./saving/outbox.js";
import { Screen } from "./shell/screen.js";
import { Stash } from "./saving/storage.js";

const STYLES = [
  "shell/controls.css",
  "shell/frame.css",
  "reading/prose.css",
  "reading/side_panel.css",
  "reading/verdict_details.css",
  "editing/editing.css",
  "first_draft/first_draft.css",
];

/** @type {WeakMap<ShadowRoot, AbortController>} */
const mounted = new WeakMap();
/** It outlives the component, and goes on sending while the person is on another page. @type {Outbox | undefined} */
let outbox;
/** A name or a role may change while the page is open. */
let mountedFor = "";

/** @param {ShadowRoot} parent @param {Fallbacks} fallbacks @param {() => void} rename Has the page ask for another name. */
export async function mount(parent, fallbacks, rename) {
  const person = JSON.stringify([fallbacks.reviewer, fallbacks.role]);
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
  open(root, fallbacks, rename, life.signal);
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

/** @param {HTMLElement} root @param {Fallbacks} fallbacks @param {() => void} rename @param {AbortSignal} signal */
function open(root, fallbacks, rename, signal) {
  const box = (outbox ??= new Outbox(new Stash(fallbacks.scope)));
  box.owner = fallbacks.role ? fallbacks.reviewer : undefined;
  /** @type {Screen | undefined} */
  let screen;

  /** @param {ReviewSession} session @param {string} [run] @param {number} [round] */
  function startSession(session, run, round) {
    screen?.desk.stop();
    box.stash.set("batch", session.batch);
    screen = new Screen(
      root,
      new Desk(session, box, fallbacks.role),
      fallbacks.batches,
      startSession,
      rename,
    );
    screen.desk.start(run, round);
  }

  box.changed = (refused) => {
    // Every refusal, since another tab may have sent this one's decision and got the answer.
    const forgotten = box.refused.filter((letter) => screen?.desk.ledger.forget(letter.decision));
    if ((refused.length || forgotten.length) && !screen?.writing) screen?.paint();
    screen?.paintSaveState();
    const stale = refused.find((letter) => screen && isComparable(screen, letter));
    if (screen && stale && !screen.busy) reopenRefused(screen, stale);
  };
  listenForKeys(root, () => screen, signal);
  dismissConnectionErrors(() => screen?.writing?.focus({ preventScroll: true }), signal);
  signal.addEventListener("abort", () => screen?.desk.stop());
  const { session, run, round } = readAddress(fallbacks, box.stash);
  startSession(session, run, round);
}

/**
 * Streamlit answers a lost server with a modal box. The desk works on without one, and says so itself.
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
