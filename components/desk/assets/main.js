/** Puts the desk into its component. Streamlit calls `mount` again whenever its data or theme changes. */

import { readAddress } from "./address.js";
import { Desk } from "./desk.js";
import { find, h } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { Outbox } from "./outbox.js";
import { Screen } from "./screen.js";
import { Stash } from "./stash.js";

const STYLES = [
  "controls.css",
  "frame.css",
  "prose.css",
  "panels.css",
  "votes.css",
  "editing.css",
  "origin.css",
];

/** @type {WeakMap<ShadowRoot, AbortController>} */
const mounted = new WeakMap();
/** It outlives the component, and goes on sending while the person is on another page. @type {Outbox | undefined} */
let outbox;
/** Someone else may sign in, or a role may change, while the page is open. */
let mountedFor = "";

/** @param {ShadowRoot} parent @param {Fallbacks} fallbacks @param {(reviewer: string) => void} report Tells the pages who is here. */
export async function mount(parent, fallbacks, report) {
  const person = JSON.stringify(fallbacks.role && [fallbacks.reviewer, fallbacks.role]);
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
  dismissConnectionErrors(life.signal);
  open(root, fallbacks, report, life.signal);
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

/** @param {HTMLElement} root @param {Fallbacks} fallbacks @param {(reviewer: string) => void} report @param {AbortSignal} signal */
function open(root, fallbacks, report, signal) {
  const box = (outbox ??= new Outbox(new Stash(fallbacks.scope)));
  box.owner = fallbacks.role ? fallbacks.reviewer : undefined;
  /** @type {Screen | undefined} */
  let screen;
  let known = fallbacks.reviewer;

  /** @param {Sitting} sitting @param {string} [run] @param {number} [round] */
  function sit(sitting, run, round) {
    screen?.desk.stop();
    box.stash.set("batch", sitting.batch);
    if (!fallbacks.role)
      document.cookie = `redraft_reviewer=${encodeURIComponent(sitting.reviewer)}; max-age=31536000; samesite=lax`;
    if (sitting.reviewer !== known) report((known = sitting.reviewer));
    screen = new Screen(root, new Desk(sitting, box, fallbacks.role), fallbacks.batches, sit);
    screen.desk.start(run, round);
  }

  box.changed = (refused) => {
    for (const letter of refused) screen?.desk.ledger.forget(letter.decision);
    if (refused.length) screen?.paint();
    screen?.paintSaveState();
  };
  listenForKeys(root, () => screen?.allCommands() ?? [], signal);
  signal.addEventListener("abort", () => screen?.desk.stop());
  const { sitting, run, round } = readAddress(fallbacks, box.stash);
  sit(sitting, run, round);
}

/**
 * Streamlit answers a lost server with a modal box. The desk works on without one, and says so itself.
 * @param {AbortSignal} signal
 */
function dismissConnectionErrors(signal) {
  const observer = new MutationObserver(() => {
    const box = find(document, '[role="dialog"]');
    if (box?.textContent?.includes("Connection error")) find(box, '[aria-label="Close"]')?.click();
  });
  observer.observe(document.body, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
}
