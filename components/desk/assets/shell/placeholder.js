/** What is shown in place of an item when there is none. */

import { MODES } from "../modes/index.js";
import { button, h } from "./dom.js";
import { formatCount } from "./wording.js";

/** @typedef {import("./screen.js").Screen} Screen */

/**
 * Returns the choices that come before an item which could spoil an audit.
 * @param {Screen} screen @returns {Command[]}
 */
export function auditCommands({ desk, startSession }) {
  const { audit, then } = desk.placeholder;
  if (!audit || !then) return [];
  const order = audit.sample === "first" ? "first" : "";
  const instead = desk.mode.titleBesideAudit ?? desk.mode.title;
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
    mode,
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
  const links = mode
    .linksWhenFinished(queue.total)
    .map(([path, label]) =>
      h("a", { href: `${path}?${new URLSearchParams({ batch: session.batch })}` }, label),
    );
  return [
    h(
      "h1",
      { "data-testid": "finished" },
      queue.total ? "Nothing is left for you here" : "Nothing to review here yet",
    ),
    h("p", {}, queue.total ? describeRemaining(queue) : mode.describeEmptyQueue(session)),
    h("p", { class: "row" }, links),
  ];
}

/** @param {import("./queue.js").Queue} queue */
function describeRemaining({ passedOver, rationed, done, total }) {
  if (passedOver)
    return `${formatCount(passedOver, "item")} of this sample must go to someone else, because you have already been shown the verdict or another draft.`;
  return rationed && done < total
    ? "The rest have their reviewers, or are reserved. Any that come free will appear here, and a lead can free them on the Labelling page."
    : "Anything new will appear here. Meanwhile, choose another batch above, or look at the results.";
}
