/** When a run has moved on under an editor: their text beside the other, to choose from or to merge. */

import { roughComparison } from "./merge.js";
import { button, dialog, h } from "../shell/dom.js";
import { twoTexts } from "../reading/two_texts.js";
import { counted } from "../shell/wording.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */

const SHOWN = 3;

/** What has happened, as a sentence. @param {Screen} screen @param {View} view */
export function whatChanged({ desk: { ledger } }, { run }) {
  const decision = ledger.copy(run);
  if (!decision) return "The loop has worked on this run since you opened it.";
  const who = decision.reviewer === ledger.reviewer ? "In another tab, you have" : `${decision.reviewer} has`;
  const done = { approve: "approved", send_back: "sent back" }[decision.action] ?? "discarded";
  return `${who} ${done} this run since you opened it.`;
}

/** Opens the run of a decision that was refused as stale, and compares the texts. @param {Screen} screen @param {Letter} letter */
export async function reopenRefused(screen, { decision }) {
  await screen.desk.open(decision.run);
  const { view } = screen.desk;
  if (view?.copy && view.run.id === decision.run)
    await conflictDialog(screen, view, view.copy.scrap.get() ? view.copy.text : decision.text);
}

/** @param {Screen} screen @param {View} view @param {string} [own] Without it, the loop's final draft. */
export async function conflictDialog(screen, view, own) {
  const { desk } = screen;
  const { run, copy } = view;
  if (!copy) return;
  const decision = desk.ledger.copy(run);
  const final = copy.textOf(run.final ?? view.round.number);
  const [mine, theirs] = [own ?? final, decision?.text ?? final];
  const whose = !decision
    ? "the loop's"
    : decision.reviewer === desk.ledger.reviewer
      ? "that"
      : `${decision.reviewer}'s`;
  // With no work of their own in this browser, the run has opened afresh, on the other text.
  const base = copy.scrap.get() ? copy.state.start : final;
  const both = await copy.merge(base, mine, theirs).catch(() => undefined);
  if (desk.view !== view || screen.root.querySelector("dialog[open]")) return;

  /** @type {(label: string, text: string, then: () => void) => HTMLElement} */
  const choice = (label, text, then) => {
    const run = () => {
      box.close();
      // Nothing is taken as seen that has come in behind the dialog.
      if (desk.ledger.copy(view.run)?.id !== decision?.id) return conflictDialog(screen, view, own);
      copy.reconcile(text);
      for (const letter of desk.outbox.refused)
        if (letter.stale && letter.decision.run === view.run.id) desk.outbox.dismiss(letter);
      screen.paint();
      then();
    };
    return button({ key: "", label, run, decides: true });
  };
  const toApprove = (/** @type {string} */ said) => () => screen.say(`${said} Approve it when it is right.`);
  const choices = [
    choice(`Keep ${whose} ${decision ? "decision" : "text"}`, theirs, () => decision && desk.advance()),
    choice("Go on with mine", mine, toApprove("Your text is on the right.")),
    both &&
      ![mine, theirs].includes(both.text) &&
      choice("Merge both", both.text, () => {
        toApprove("Both are merged on the right.")();
        screen.notify(clashes(both, whose));
      }),
  ];
  const title = decision?.text === undefined ? "The loop's final draft" : `${decision.reviewer}'s text`;
  const body = [
    h(
      "p",
      {},
      whatChanged(screen, view),
      " Nothing of theirs has been replaced, and both texts stay in History.",
    ),
    decision?.note && h("p", { class: "typed aside" }, `Their note: ${decision.note}`),
    twoTexts([title, theirs], ["Your text", mine], both?.comparison ?? roughComparison(theirs, mine)),
    h("div", { class: "row answers" }, choices),
  ];
  const box = dialog(screen.root, `Two texts for “${run.title}”`, body);
  box.classList.add("wide");
}

/** Where one's own words have stood in the way of another's, if anywhere. @param {Merged} merged @param {string} whose */
export function clashes({ clashes: all }, whose) {
  if (!all.length) return undefined;
  const quoted = (/** @type {string} */ text) => (text.trim() ? `“${text.trim().slice(0, 80)}”` : "nothing");
  const named = all.slice(0, SHOWN).map(([own, other]) => `${quoted(own)} for ${quoted(other)}`);
  const more = all.length > SHOWN ? ", and others" : "";
  return `In ${counted(all.length, "place")} your words stand instead of ${whose}: ${named.join("; ")}${more}.`;
}
