/** Whether decisions are safe, and what stands in for an item when there is none. */

import { addressOf } from "./address.js";
import { openConflictDialog, reopenRefused, describeConflict } from "../editing/conflict.js";
import { button, h } from "./dom.js";
import { isRemark, refOf } from "../saving/ledger.js";
import { MODES, formatCount, describeDecision } from "./wording.js";

/** @typedef {import("./screen.js").Screen} Screen */

/** How services/editing/send_back.py begins the one notice that a change of settings makes untrue. */
const NO_MODEL = "No model is configured";

/** @param {Screen} screen */
export function clearNoModelNotice({ desk: { outbox } }) {
  if (outbox.storage.get("notice")?.startsWith(NO_MODEL)) outbox.storage.set("notice", null);
}

/**
 * Returns the save indicator's words: "Saved" only if everything on screen is stored.
 * Otherwise `hint` says what is not.
 * @param {Screen} screen @param {DecisionEntry[]} pending
 */
export function describeSaveState({ desk, note }, pending) {
  const decisions = pending.filter(({ decision }) => !isRemark(decision)).length;
  /** @type {[unknown, string, string][]} */
  const states = [
    [decisions, `${decisions} pending`, "Kept in this browser until the server has them."],
    [pending.length, "Saving…", "A note or a typed text is on its way to the server."],
    [desk.outbox.refused.length, "Not all saved", "See the message below."],
    [note.unsaved, "Note not saved", desk.blind ? "It goes with your answer." : "Enter saves it."],
    [desk.view?.copy?.unsaved, "Text not saved", "It is kept in this browser. Approving it stores it."],
  ];
  const [, words, hint] = states.find(([holds]) => holds) ?? [true, "✓ Saved"];
  return { words, hint, decisions };
}

/**
 * Whether a refused decision's text can be put beside the other here.
 * @param {Screen} screen @param {DecisionEntry} entry
 */
export const isComparable = ({ desk }, { stale, session, decision }) =>
  Boolean(stale) &&
  decision.action !== "undo" &&
  desk.editing &&
  session.batch === desk.session.batch &&
  session.reviewer === desk.session.reviewer;

/** @param {Screen} screen @param {DecisionEntry[]} pending */
export function drawAlerts(screen, pending) {
  const { outbox, queue, storage, view, poller } = screen.desk;
  const { refused } = outbox;
  const decisions = pending.filter(({ decision }) => !isRemark(decision)).length;
  const read = () => (storage.set("notice", null), screen.paintSaveState());
  const kept = outbox.storage.overflow.size ? "only while this tab is open" : "in this browser";
  return [
    pending.length > 0 &&
      outbox.error &&
      h(
        "p",
        { class: "alert warn" },
        `${decisions ? formatCount(decisions, "decision") : "What you wrote is"} not saved yet, and kept ${kept}. ${outbox.error}`,
      ),
    outbox.others.length > 0 &&
      h(
        "p",
        { class: "alert warn" },
        `This browser holds unsent decisions by ${outbox.others.join(", ")}. They are saved when their owner signs in here and opens the desk.`,
      ),
    queue.damage && h("p", { class: "alert warn", "data-testid": "damage" }, queue.damage),
    view && poller.refusal && h("p", { class: "alert fail" }, poller.refusal),
    refused.map((entry) => drawRefusal(screen, entry)),
    view?.copy?.conflict &&
      !refused.some(({ stale, decision }) => stale && decision.run === view.run.id) &&
      h(
        "p",
        { class: "alert warn", "data-testid": "conflict" },
        h("span", {}, describeConflict(screen, view)),
        button({
          key: "",
          label: "Compare the two texts",
          run: () => openConflictDialog(screen, view, view.copy?.text),
        }),
      ),
    queue.brokenOff.map((each) => drawFailedRevision(screen, each)),
    storage.get("notice") &&
      h(
        "p",
        { class: "alert warn", "data-testid": "notice" },
        h("span", {}, storage.get("notice")),
        button({ key: "", label: "Dismiss", run: read }),
      ),
  ];
}

/** @param {Screen} screen @param {BrokenOff} request */
function drawFailedRevision(screen, { decision, title, reason }) {
  const { storage } = screen.desk;
  const key = `read:${decision}`;
  const read = () => (storage.set(key, reason), screen.paintSaveState());
  return (
    storage.get(key) !== reason &&
    h(
      "p",
      { class: "alert fail", "data-testid": "broken-off" },
      h(
        "span",
        {},
        h("b", {}, `“${title}” was sent back, but not revised. `),
        reason,
        " The request is kept on ",
        h("a", { href: "new_run" }, "New run"),
        ".",
      ),
      button({ key: "", label: "Dismiss", run: read }),
    )
  );
}

/** @param {Screen} screen @param {DecisionEntry} entry */
function drawRefusal(screen, entry) {
  const { session, decision, title, refused } = entry;
  const rescue = () => screen.copyToClipboard(decision.text ?? "", "Your text is on the clipboard.");
  const name = ["audit", "compare"].includes(session.mode)
    ? "this item"
    : `v${refOf(decision)[1]} of ${title}`;
  const link = h("a", { href: addressOf(session, refOf(decision)) }, name);
  const note = decision.note && ` Your note: ${decision.note}`;
  const text = h(
    "span",
    {},
    h("b", {}, "Not saved: "),
    `“${describeDecision(decision)}” on `,
    link,
    `. ${refused}`,
    note,
  );
  return h(
    "p",
    { class: "alert fail", "data-testid": "refused" },
    text,
    h("span", { class: "end" }),
    isComparable(screen, entry) &&
      button({ key: "", label: "Compare the two texts", run: () => reopenRefused(screen, entry) }),
    decision.text && button({ key: "", label: "Copy your text", run: rescue }),
    button({ key: "", label: "Dismiss", run: () => screen.desk.outbox.dismiss(entry) }),
  );
}

/**
 * Returns the choices that come before an item which could spoil an audit.
 * @param {Screen} screen @returns {Command[]}
 */
export function auditCommands({ desk, startSession }) {
  const { audit, then } = desk.placeholder;
  if (!audit || !then) return [];
  const order = audit.sample === "first" ? "first" : "";
  const instead =
    desk.session.mode === "audit" ? "the first drafts" : MODES[/** @type {"label"} */ (desk.session.mode)];
  return [
    {
      key: "Enter",
      label: "Start the audit",
      run: () => startSession({ ...desk.session, mode: "audit", order }),
    },
    { key: "o", label: `Go on to ${instead} anyway`, run: () => desk.spoilAudit(then) },
  ];
}

/** @param {Screen} screen */
export function drawPlaceholder(screen) {
  const {
    placeholder: { finished, problem, audit },
    queue,
    session,
  } = screen.desk;
  if (problem) {
    const resume = button({
      key: "",
      label: "Go to the queue",
      run: () =>
        screen.startSession({ ...session, mode: session.mode in MODES ? session.mode : "label", order: "" }),
    });
    return [h("h1", {}, "Nothing to show"), h("p", { class: "typed" }, problem), resume];
  }
  if (audit) {
    const [start, skip] = auditCommands(screen);
    return [
      h("h1", { "data-testid": "audit-waiting" }, "An audit is waiting for you"),
      h(
        "p",
        {},
        `${formatCount(audit.drafts, `${audit.sample} draft`)} of this batch can still have your blind label. Once you have seen more of a run, someone else must label it.`,
      ),
      h("p", { class: "row answers" }, button(start, { class: "primary" }), button(skip)),
    ];
  }
  if (!finished) return h("p", { class: "faint" }, "Opening…");
  const page = (/** @type {string} */ path, /** @type {string} */ label) =>
    h("a", { href: `${path}?${new URLSearchParams({ batch: session.batch })}` }, label);
  return [
    h(
      "h1",
      { "data-testid": "finished" },
      queue.total ? "Nothing is left for you here" : "Nothing to review here yet",
    ),
    h("p", {}, queue.total ? describeRemaining(queue) : (AWAITED[session.order] ?? AWAITED[session.mode])),
    h(
      "p",
      { class: "row" },
      session.mode === "edit" && queue.total > 0 && page("data", "Download the final texts"),
      page("./", "Open the Overview"),
      session.mode !== "edit" && page("labelling", "See everyone's progress"),
      page("runs", "List its runs"),
    ),
  ];
}

/** By order, or else by mode. @type {Record<string, string>} */
const AWAITED = {
  label: "Drafts appear here as soon as the critic has assessed them.",
  edit: "Runs appear here as soon as they have a draft.",
  audit: "Drafts appear here once their runs have stopped.",
  compare: "Runs appear here once they have stopped with a kept revision.",
  split: "No draft of this batch has been passed by one critic and failed by another.",
  disputed: "No draft of this batch has been passed by one person and failed by another.",
};

/** @param {import("./queue.js").Queue} queue */
function describeRemaining({ passedOver, rationed, done, total }) {
  if (passedOver)
    return `${formatCount(passedOver, "item")} of this sample must go to someone else, because you have already been shown the verdict or another draft.`;
  return rationed && done < total
    ? "The rest have their reviewers, or are reserved. Any that come free will appear here, and a lead can free them on the Labelling page."
    : "Anything new will appear here. Meanwhile, choose another batch above, or look at the results.";
}
