/**
 * Resolves a run that has changed under an editor: their text beside the other, to choose from or to merge.
 */

import { chooseLayout } from "../reading/layout.js";
import { drawTwoTexts } from "../reading/two_texts.js";
import { button, h, openDialog } from "../shell/dom.js";
import { formatCount } from "../shell/wording.js";
import { editViewOf } from "./final_text.js";
import { compareRoughly } from "./merge.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */

const MAX_CLASHES_SHOWN = 3;
/** @type {Record<string, string>} */
const OUTCOMES = { approve: "approved", send_back: "sent back", discard: "discarded" };

/**
 * Says what has happened to the run since the editor opened it.
 * @param {Screen} screen @param {EditView} view
 */
function describeConflict({ desk: { ledger } }, { run }) {
  const decision = ledger.copyDecision(run);
  if (!decision) return "The loop has worked on this run since you opened it.";
  const who = decision.reviewer === ledger.reviewer ? "In another tab, you have" : `${decision.reviewer} has`;
  const done = OUTCOMES[decision.action];
  return `${who} ${done} this run since you opened it.`;
}

/**
 * Draws a warning if the run has changed, unless a refusal already says so.
 * @param {Screen} screen @param {EditView} view
 */
export function drawConflictAlert(screen, view) {
  const { run, copy } = view;
  if (!copy.conflict) return undefined;
  if (screen.desk.outbox.refused.some(({ stale, decision }) => stale && decision.run === run.id))
    return undefined;
  return h(
    "p",
    { class: "alert warn", "data-testid": "conflict" },
    h("span", {}, describeConflict(screen, view)),
    button({
      key: "",
      label: "Compare the two texts",
      run: () => openConflictDialog(screen, view, copy.text),
    }),
  );
}

/**
 * Returns a function that puts a refused decision's text beside the other, if this session can.
 * @param {Screen} screen @param {DecisionEntry} entry
 */
export function conflictResolver(screen, entry) {
  const { batch, reviewer } = screen.desk.session;
  const own = entry.session.batch === batch && entry.session.reviewer === reviewer;
  return own && entry.stale && entry.decision.action !== "undo"
    ? () => reopenRefused(screen, entry)
    : undefined;
}

/**
 * Opens the run of a decision that was refused as stale, and compares the texts.
 * @param {Screen} screen @param {DecisionEntry} entry
 */
async function reopenRefused(screen, { decision }) {
  await screen.desk.open(decision.run);
  const view = editViewOf(screen);
  if (view && view.run.id === decision.run)
    await openConflictDialog(screen, view, view.copy.autosave.get() ? view.copy.text : decision.text);
}

/** @param {Screen} screen @param {EditView} view @param {string} [own] Without it, the loop's final draft. */
export async function openConflictDialog(screen, view, own) {
  const { desk } = screen;
  const { run, copy } = view;

  const decision = desk.ledger.copyDecision(run);
  const final = copy.textOf(run.final ?? view.round.number);
  const [mine, theirs] = [own ?? final, decision?.text ?? final];
  const whose = !decision
    ? "the loop's"
    : decision.reviewer === desk.ledger.reviewer
      ? "that"
      : `${decision.reviewer}'s`;
  // With no work of their own in this browser, the run has opened afresh, on the other text.
  const base = copy.autosave.get() ? copy.state.start : final;
  const both = await copy.merge(base, mine, theirs).catch(() => undefined);
  if (desk.view !== view || screen.root.querySelector("dialog[open]")) return;

  /** @type {(label: string, text: string, then: () => void) => HTMLElement} */
  const drawChoice = (label, text, then) => {
    const run = () => {
      box.close();
      // Nothing is taken as seen that has come in behind the dialog.
      if (desk.ledger.copyDecision(view.run)?.id !== decision?.id)
        return openConflictDialog(screen, view, own);
      copy.resolveConflict(text);
      for (const entry of desk.outbox.refused)
        if (entry.stale && entry.decision.run === view.run.id) desk.outbox.dismiss(entry);
      screen.paint();
      then();
    };
    return button({ key: "", label, run, decides: true });
  };
  const toApprove = (/** @type {string} */ said) => () => screen.say(`${said} Approve it when it is right.`);
  const choices = [
    drawChoice(`Keep ${whose} ${decision ? "decision" : "text"}`, theirs, () => decision && desk.advance()),
    drawChoice("Go on with mine", mine, toApprove("Your text is on the right.")),
    both &&
      ![mine, theirs].includes(both.text) &&
      drawChoice("Merge both", both.text, () => {
        toApprove("Both are merged on the right.")();
        screen.notify(describeClashes(both, whose));
      }),
  ];
  const title = decision?.text === undefined ? "The loop's final draft" : `${decision.reviewer}'s text`;
  const body = [
    h(
      "p",
      {},
      describeConflict(screen, view),
      " Nothing of theirs has been replaced, and both texts stay in History.",
    ),
    decision?.note && h("p", { class: "typed aside" }, `Their note: ${decision.note}`),
    drawTwoTexts(
      [title, theirs, chooseLayout(screen, theirs, both?.other_layout)],
      ["Your text", mine, chooseLayout(screen, mine, both?.own_layout)],
      both?.comparison ?? compareRoughly(theirs, mine),
    ),
    h("div", { class: "row answers" }, choices),
  ];
  const box = openDialog(screen.root, `Two texts for “${run.title}”`, body);
  box.classList.add("wide");
}

/**
 * Says where a merge kept one's own words instead of another's, if anywhere.
 * @param {MergedText} merged @param {string} whose
 */
export function describeClashes({ clashes: all }, whose) {
  if (!all.length) return undefined;
  const quoted = (/** @type {string} */ text) => (text.trim() ? `“${text.trim().slice(0, 80)}”` : "nothing");
  const named = all.slice(0, MAX_CLASHES_SHOWN).map(([own, other]) => `${quoted(own)} for ${quoted(other)}`);
  const more = all.length > MAX_CLASHES_SHOWN ? ", and others" : "";
  return `In ${formatCount(all.length, "place")} your words stand instead of ${whose}: ${named.join("; ")}${more}.`;
}
