/** Whether decisions are safe, and what stands in for an item when there is none. */

import { addressOf } from "./address.js";
import { button, h } from "./dom.js";
import { refOf } from "./ledger.js";
import { MODES, counted, described } from "./words.js";

/** @typedef {import("./screen.js").Screen} Screen */

/** How services/send_back.py begins the one notice that a change of settings makes untrue. */
const NO_MODEL = "No model is configured";

/** @param {Screen} screen */
export function forgetNoModel({ desk: { outbox } }) {
  if (outbox.stash.get("notice")?.startsWith(NO_MODEL)) outbox.stash.set("notice", null);
}

/** @param {Screen} screen @param {number} pending */
export function alerts(screen, pending) {
  const { outbox, queue, stash } = screen.desk;
  const read = () => (stash.set("notice", null), screen.paintSaveState());
  const kept = outbox.stash.overflow.size ? "only while this tab is open" : "in this browser";
  return [
    pending > 0 &&
      outbox.trouble &&
      h(
        "p",
        { class: "alert warn" },
        `${counted(pending, "decision")} not saved yet, and kept ${kept}. ${outbox.trouble}`,
      ),
    outbox.others.length > 0 &&
      h(
        "p",
        { class: "alert warn" },
        `This browser holds unsent decisions by ${outbox.others.join(", ")}. They are saved when their owner signs in here and opens the desk.`,
      ),
    queue.damage && h("p", { class: "alert warn", "data-testid": "damage" }, queue.damage),
    outbox.refused.map((letter) => refusal(screen, letter)),
    stash.get("notice") &&
      h(
        "p",
        { class: "alert warn", "data-testid": "notice" },
        h("span", {}, stash.get("notice")),
        button({ key: "", label: "Dismiss", run: read }),
      ),
  ];
}

/** @param {Screen} screen @param {Letter} letter */
function refusal(screen, letter) {
  const { sitting, decision, title, refused } = letter;
  const rescue = () => screen.copy(decision.text ?? "", "Your text is on the clipboard.");
  const name = ["audit", "compare"].includes(sitting.mode)
    ? "this item"
    : `v${refOf(decision)[1]} of ${title}`;
  const link = h("a", { href: addressOf(sitting, refOf(decision)) }, name);
  const note = decision.note && ` Your note: ${decision.note}`;
  const text = h(
    "span",
    {},
    h("b", {}, "Not saved: "),
    `“${described(decision)}” on `,
    link,
    `. ${refused}`,
    note,
  );
  return h(
    "p",
    { class: "alert fail", "data-testid": "refused" },
    text,
    decision.text && button({ key: "", label: "Copy your text", run: rescue }, { class: "end" }),
    button({ key: "", label: "Dismiss", run: () => screen.desk.outbox.dismiss(letter) }),
  );
}

/** @param {Screen} screen */
export function vacancy(screen) {
  const {
    vacancy: { finished, problem },
    queue,
    sitting,
  } = screen.desk;
  if (problem) {
    const resume = button({
      key: "",
      label: "Go to the queue",
      run: () => screen.sit({ ...sitting, mode: sitting.mode in MODES ? sitting.mode : "label", order: "" }),
    });
    return [h("h1", {}, "Nothing to show"), h("p", { class: "typed" }, problem), resume];
  }
  if (!finished) return h("p", { class: "faint" }, "Opening…");
  const page = (/** @type {string} */ path, /** @type {string} */ label) =>
    h("a", { href: `${path}?${new URLSearchParams({ batch: sitting.batch })}` }, label);
  return [
    h(
      "h1",
      { "data-testid": "finished" },
      queue.total ? "Nothing is left for you here" : "Nothing to review here yet",
    ),
    h("p", {}, queue.total ? whatRemains(queue) : (AWAITED[sitting.order] ?? AWAITED[sitting.mode])),
    h(
      "p",
      { class: "row" },
      sitting.mode === "edit" && queue.total > 0 && page("data", "Download the final texts"),
      page("./", "Open the Overview"),
      sitting.mode !== "edit" && page("labelling", "See everyone's progress"),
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
function whatRemains({ passedOver, rationed, done, total }) {
  if (passedOver)
    return `${counted(passedOver, "item")} of this sample must go to someone else, because you have already been shown the verdict or another draft.`;
  return rationed && done < total
    ? "The rest have their reviewers, or are reserved. Any that come free will appear here."
    : "Anything new will appear here. Meanwhile, choose another batch above, or look at the results.";
}
