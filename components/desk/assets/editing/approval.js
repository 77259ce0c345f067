/** Decides which text goes out: approving, sending back and discarding. */

import { describeThread, threadsOf } from "../comments/threads.js";
import { saveNoteWithVerdict } from "../labelling/verdict_commands.js";
import { undo } from "../saving/undo.js";
import { button, h, openDialog } from "../shell/dom.js";
import { describeDecision, formatCount } from "../shell/wording.js";
import { openConflictDialog } from "./conflict.js";
import { editViewOf, lastRound } from "./final_text.js";
import { copyText, formatOf, isWordOnly, openDownloadDialog } from "./download.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */
/** @typedef {import("./final_text.js").Copy} Copy */

/** For this long after an approval, a request for a file most likely means the run that was approved. */
const JUST_APPROVED_MS = 15_000;
/** A decision that comes sooner than this after the text has changed was meant for the old one. */
const REACTION_MS = 600;

/**
 * The editor's latest decision on the copy, in each session.
 * @type {WeakMap<Screen, {decision: DeskDecision, text: FinalText, at: number}>}
 */
const latestDecisions = new WeakMap();

/** @param {Screen} screen @param {EditView} view @returns {Command[]} */
export function publishCommands(screen, view) {
  const { copy } = view;
  const closed = !view.run.stop || screen.desk.readOnly;
  const disabled = closed || !copy.text.trim();
  /** @type {(key: string, label: string, disabled: boolean, decide: () => void) => Command} */
  const decisionCommand = (key, label, disabled, decide) => ({
    key,
    label,
    disabled,
    decides: true,
    run: () => {
      if (!screen.desk.ready) return;
      if (view.changedAt && performance.now() - view.changedAt < REACTION_MS)
        screen.say("This run has just changed, so that did nothing. Read it again.");
      else if (copy.conflict) openConflictDialog(screen, view, copy.text);
      else decide();
    },
  });
  return [
    decisionCommand("p", "Approve", disabled, () => approve(screen, view, copy)),
    decisionCommand("b", "Send back…", disabled, () => openSendBackDialog(screen, view, copy)),
    decisionCommand("x", "Discard", closed, () => publish(screen, view, copy, { action: "discard" })),
    { key: "c", label: "Copy", run: () => copyText(screen, finalTextOf("On screen", view)) },
    downloadCommand(screen),
  ];
}

/** @param {Screen} screen @returns {Command} */
export function downloadCommand(screen) {
  const view = editViewOf(screen);
  const run = () => {
    const latest = latestDecisions.get(screen);
    const shown = view && finalTextOf("On screen", view);
    const approved = latest?.decision.action === "approve" && latest.text.run !== shown?.run && latest.text;
    const justNow = latest && performance.now() - latest.at < JUST_APPROVED_MS && !view?.copy.autosave.get();
    const texts = (justNow ? [approved, shown] : [shown, approved]).filter(
      (each) => each !== false && each !== undefined,
    );
    if (texts.length) openDownloadDialog(screen, texts);
  };
  return { key: "w", label: view && !isWordOnly(formatOf(view)) ? "Download…" : "Word…", run };
}

/** @param {string} which @param {EditView} view @returns {FinalText} */
const finalTextOf = (which, view) => ({
  which,
  run: view.run.id,
  title: view.run.title,
  original: view.round.number,
  text: view.copy.text,
  mended: view.copy.state.mended,
  format: formatOf(view),
});

/**
 * Records a decision on the copy and moves on, unless the run has changed meanwhile.
 * @param {Screen} screen @param {EditView} view @param {Copy} copy @param {Partial<DeskDecision>} fields
 */
function publish(screen, view, copy, fields) {
  const { desk } = screen;
  if (!desk.ready || desk.view !== view) return;
  if (copy.conflict) {
    // Later, once the dialog that led here has closed.
    setTimeout(() => openConflictDialog(screen, view, copy.text));
    return;
  }
  const replaced = desk.ledger.copyDecision(view.run);
  const own = replaced?.reviewer === desk.ledger.reviewer && replaced.action !== "send_back";
  const note = screen.note.take() ?? (own ? replaced.note : undefined);
  /** @type {Partial<DeskDecision>} */
  const where = { question: "copy", round: lastRound(view.run), original: view.round.number };
  // A discard stores no text, so the browser keeps the editor's for an undo.
  const settled = fields.text === undefined ? undefined : copy.autosave.key;
  const { mended } = copy.state;
  const decision = desk.record({ ...where, note, mended, supersedes: replaced?.id, ...fields }, settled);
  copy.noteDecision(decision);
  latestDecisions.set(screen, {
    decision,
    text: finalTextOf("Just approved", view),
    at: performance.now(),
  });
  screen.say(undefined);
  desk.advance();
}

/** Draws what was last decided, with a button that undoes it. @param {Screen} screen */
export function drawConfirmation(screen) {
  const latest = latestDecisions.get(screen);
  if (!latest) return undefined;
  const { decision, text } = latest;
  if (!screen.desk.ledger.undoable.includes(decision)) return undefined;
  const label = isWordOnly(text.format) ? "Its Word file…" : "Download it…";
  const download = { key: "", label, run: () => openDownloadDialog(screen, [text]) };
  return [
    h("span", { title: text.title }, h("b", {}, `${describeDecision(decision)}: `), h("bdi", {}, text.title)),
    button(
      { key: "", label: "Undo that", decides: true, run: () => undo(screen, decision) },
      { class: "link" },
    ),
    decision.action === "approve" && button(download, { class: "link" }),
  ];
}

/**
 * Approves the text, after asking about any blocking findings.
 * @param {Screen} screen @param {EditView} view @param {Copy} copy
 */
async function approve(screen, view, copy) {
  const { text } = copy;
  if (copy.stale) await copy.check();
  if (screen.desk.view !== view || copy.text !== text || screen.root.querySelector("dialog[open]")) return;
  const blocking = copy.recheck?.open.filter((finding) => finding.blocking) ?? [];
  if (!blocking.length) return publish(screen, view, copy, { action: "approve", text });
  const autosave = screen.desk.autosave("waiver");
  const reason = h(
    "textarea",
    { rows: 3, maxlength: 20_000, autofocus: true, oninput: () => autosave.set(reason.value) },
    autosave.get(),
  );
  const allChanged = blocking.every(({ key }) => key);
  const body = [
    h("ul", { class: "plain" }, blocking.filter(({ key }, at) => key || at < 8).map(drawBlockingFinding)),
    h("label", {}, allChanged ? "Or say why it may go out as it is" : "Why may it go out anyway?", reason),
    h(
      "p",
      { class: "faint" },
      "Approving it anyway leaves the critic right. If a finding is wrong, mark it a false alarm instead.",
    ),
  ];
  openDialog(screen.root, `Approve over ${formatCount(blocking.length, "blocking finding")}?`, body, {
    label: allChanged ? "Approve" : "Approve anyway",
    submit: (form) => {
      const mended = form.getAll("mended").map(String);
      const waiver = reason.value.trim() ? reason.value : undefined;
      if (!waiver && mended.length < blocking.length)
        return allChanged ? "Tick each one that is mended, or give a reason." : "Give a reason, or cancel.";
      autosave.set(null);
      if (mended.length) copy.setMended([...copy.state.mended, ...mended]);
      publish(screen, view, copy, { action: "approve", text, waiver });
    },
  });
}

/** @param {OpenFinding} finding */
function drawBlockingFinding({ problem, quote, key, changed_from: was }) {
  const tick = h("input", { type: "checkbox", name: "mended", value: key });
  return h(
    "li",
    { class: "typed" },
    problem ?? was ?? quote,
    key &&
      h(
        "label",
        { class: "choice" },
        tick,
        `Changed from “${was}” to “${quote}”. I have checked, and it is mended.`,
      ),
  );
}

/** @param {Screen} screen @param {EditView} view @param {Copy} copy */
function openSendBackDialog(screen, view, copy) {
  const marks = view.run.rounds.flatMap(({ number }) => screen.desk.ledger.inForce(view.run, number));
  const count = (/** @type {string[]} */ ...actions) =>
    marks.filter(({ action }) => actions.includes(action)).length;
  const [real, missed] = [count("real", "wrong_severity"), count("missed")];
  // Apart from the note, or a request that was cancelled would go with the next answer.
  const autosave = screen.desk.autosave("request");
  const request = h(
    "textarea",
    { rows: 4, maxlength: 20_000, oninput: () => autosave.set(request.value) },
    autosave.get() ?? screen.note.value,
  );
  const told = `The loop starts again from your text. The reviser gets your note, ${formatCount(real, "real finding")} and ${formatCount(missed, "missed defect")}, less any that are confirmed as mended. False alarms are dropped.`;
  const comments = threadsOf(screen, view).flatMap((each) => (each.resolved ? [] : [describeThread(each)]));
  const drawComment = (/** @type {string} */ text, /** @type {number} */ at) =>
    h(
      "label",
      { class: "choice" },
      h("input", { type: "checkbox", name: "comment", value: at, checked: true }),
      h("span", { class: "typed" }, text),
    );
  const body = [
    h("label", {}, "What should change?", request),
    comments.length > 0 &&
      h(
        "fieldset",
        { class: "sent-comments" },
        h("legend", {}, "Open comments to send with it"),
        comments.map(drawComment),
      ),
    h("p", { class: "faint" }, told),
    !screen.desk.queue.canRevise &&
      h(
        "p",
        { class: "aside warn" },
        "No model is configured. The request is kept, and can be run from New run once there is one.",
      ),
  ];
  openDialog(screen.root, `Send back “${view.run.title}”`, body, {
    label: "Send back",
    submit: (form) => {
      const chosen = form.getAll("comment").map((at) => comments[Number(at)]);
      const note = [request.value, ...chosen].filter((each) => each.trim()).join("\n\n") || undefined;
      if (note && note.length > request.maxLength) return "With these comments it is too long. Send fewer.";
      if (!note && !(real + missed)) return "Say what should change, or mark a finding as real first.";
      if (!copy.conflict) autosave.set(null);
      if (!note?.includes(screen.note.value.trim())) screen.note.save();
      publish(screen, view, copy, { action: "send_back", text: copy.text, note });
    },
  });
}

/** @param {Screen} screen @param {EditView} view */
function drawOutcome({ desk: { ledger } }, { run, copy }) {
  const decision = ledger.copyDecision(run);
  if (!run.stop) return h("span", { class: "faint" }, "Still in the loop");
  if (!decision) return undefined;
  const differs = decision.text !== undefined && decision.text !== copy.text;
  return h(
    "span",
    { class: "tag", "data-testid": "outcome" },
    `${describeDecision(decision)} by ${decision.reviewer}`,
    differs && h("b", { class: "warn" }, ", but not this text"),
  );
}

/** @param {Screen} screen @param {EditView} view */
export const drawPublishing = (screen, view) => [
  publishCommands(screen, view).map((each) => button(each, { class: each.key === "p" && "primary" })),
  button(
    { key: "", label: "Judge the critic", run: () => screen.toggle("verdicts") },
    { class: "quiet", "aria-expanded": String(Boolean(screen.desk.storage.get("verdicts"))) },
  ),
  drawOutcome(screen, view),
];

/**
 * Saves the note with the editor's own decision on the copy.
 * While there is no decision on the copy, it goes with their verdict.
 * @param {Screen} screen @param {EditView} view
 */
export function saveNoteWithCopy(screen, view) {
  const { desk, note } = screen;
  const decision = view.copy.conflict ? undefined : desk.ledger.copyDecision(view.run);
  if (!decision) return saveNoteWithVerdict(screen, view);
  // Sent back again, the run would be revised twice.
  if (decision.reviewer !== desk.ledger.reviewer || decision.action === "send_back") return note.save();
  const { question, round, original, action, text, waiver, mended, id } = decision;
  const same = { question, round, original, action, text, waiver, mended };
  view.copy.noteDecision(desk.record({ ...same, supersedes: id, note: note.take() }));
  screen.paintDecisions();
}
