/** What people decided and wrote: on this run, and lately by this reviewer. */

import { button, dialog, h } from "../shell/dom.js";
import { isRemark, refOf } from "./ledger.js";
import { roughComparison } from "../editing/merge.js";
import { twoTexts } from "../reading/two_texts.js";
import { described, when } from "../shell/wording.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */

/** @param {Decision} decision */
const byline = ({ reviewer, model_labelled: model, time }) =>
  [reviewer, model && "model-labelled", time && when(time)].filter(Boolean).join(" · ");

/** Without the notes and typed texts that a later decision of their author holds too. @param {Decision[]} all */
const withoutRepeats = (all) =>
  all.filter(
    (each, at) =>
      !isRemark(each) ||
      !all
        .slice(at + 1)
        .some(
          (later) =>
            later.reviewer === each.reviewer &&
            (each.text ? later.text === each.text : later.note === each.note),
        ),
  );

/** @param {Screen} screen @param {View} view */
export function history(screen, view) {
  const { ledger } = screen.desk;
  const { run, round } = view;
  const here = new Set(ledger.history(run, round.number));
  const all = withoutRepeats(ledger.all(run)).filter(
    (each) => here.has(each) || each.question === "copy" || isRemark(each),
  );
  if (!all.length) return undefined;
  const standing = new Set([
    ...ledger.inForce(run, round.number).filter((each) => each.question !== "copy"),
    ledger.copy(run),
  ]);
  const holds = (/** @type {Decision} */ each) =>
    standing.has(each) || each.action === "undo" || isRemark(each);
  const entries = all
    .toReversed()
    .map((decision) =>
      h(
        "li",
        {},
        h(
          "div",
          { class: "row" },
          h(holds(decision) ? "b" : "s", {}, described(decision)),
          showButton(screen, view, decision),
        ),
        decision.note && h("p", { class: "typed" }, decision.note),
        decision.waiver && h("p", { class: "typed" }, `Waiver: ${decision.waiver}`),
        h("p", { class: "faint small" }, byline(decision)),
      ),
    );
  return [h("h3", {}, "History"), h("ul", { class: "history", "data-testid": "history" }, entries)];
}

/** @param {Screen} screen @param {View} view @param {Decision} decision @param {() => void} [first] */
function showButton(screen, view, decision, first) {
  const run = () => (first?.(), textDialog(screen, view, decision));
  return (
    decision.text !== undefined && button({ key: "", label: "Show the text", run }, { class: "link end" })
  );
}

/** An earlier text beside the present one. An editor can restore it. @param {Screen} screen @param {View} view @param {Decision} decision */
async function textDialog(screen, view, decision) {
  const { copy, round } = view;
  const [text, present] = [decision.text ?? "", copy?.text ?? round.draft];
  const compared = await copy?.merge(text, present, text).catch(() => undefined);
  if (screen.root.querySelector("dialog[open]")) return;
  const body = twoTexts(
    [`${described(decision)} · ${byline(decision)}`, text],
    [copy ? "The final text now" : `v${round.number}`, present],
    compared?.comparison ?? roughComparison(text, present),
  );
  const restore = () => {
    if (!copy) return screen.startSession({ ...screen.desk.session, mode: "edit", order: "" }, view.run.id);
    copy.restore(text);
    screen.paint();
    screen.say("Restored. Approve it to make it the text that goes out.");
  };
  const action = { label: copy ? "Restore this text" : "Open in Edit mode", submit: restore };
  dialog(
    screen.root,
    `An earlier text of “${view.run.title}”`,
    body,
    screen.desk.readOnly ? undefined : action,
  ).classList.add("wide");
}

/** @param {string} draft */
const opening = (draft) => draft.trim().replace(/^(.{50}).+/su, "$1…");

/** @param {Screen} screen */
export function historyDialog(screen) {
  const { desk, root } = screen;
  const { view } = desk;
  const close = () => box.close();
  const texts = (view ? withoutRepeats(desk.ledger.all(view.run)) : [])
    .filter(({ text }) => text !== undefined)
    .toReversed()
    .map(
      (each) =>
        view &&
        h(
          "li",
          {},
          h("span", {}, `${described(each)} · ${byline(each)}`),
          showButton(screen, view, each, close),
        ),
    );
  const rows = desk.ledger.undoable
    .slice(-20)
    .toReversed()
    .map((decision) => {
      const run = desk.queue.held(refOf(decision))?.run;
      // A blind item has only a token, and its number says nothing of which version it is.
      const label = desk.blind
        ? opening(run?.rounds[0].draft ?? "") || "An earlier item"
        : `v${refOf(decision)[1]} of ${run?.title ?? decision.run}`;
      const open = () => (close(), desk.go(refOf(decision)));
      return h(
        "li",
        {},
        button({ key: "", label, run: open }, { class: "link" }),
        h("span", { class: "faint" }, described(decision)),
      );
    });
  const box = dialog(root, "History", [
    texts.length > 0 && [
      h("h3", {}, "Texts of this run"),
      h("ul", { class: "recent", "data-testid": "texts" }, texts),
    ],
    h("h3", {}, "Your latest decisions"),
    rows.length
      ? h("ul", { class: "recent" }, rows)
      : h("p", {}, "You have decided nothing in this batch yet."),
  ]);
}
