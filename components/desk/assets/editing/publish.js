/** Which text goes out? */

import { conflictDialog } from "./conflict.js";
import { lastRound } from "./copy.js";
import { undo } from "../shell/commands.js";
import { button, dialog, h } from "../shell/dom.js";
import { wordDialog } from "./word_file.js";
import { counted, described } from "../shell/wording.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */
/** @typedef {import("./copy.js").Copy} Copy */

/** For this long after an approval, a request for Word most likely means the run that was approved. */
const JUST_NOW = 15_000;
/** A decision that comes sooner than this after the text has changed was meant for the old one. */
const TO_NOTICE = 600;

/** @param {Screen} screen @param {View} view @param {Copy} copy @returns {Command[]} */
export function publishCommands(screen, view, copy) {
  const closed = !view.run.stop || screen.desk.readOnly;
  const disabled = closed || !copy.text.trim();
  /** @type {(key: string, label: string, disabled: boolean, decide: () => void) => Command} */
  const deciding = (key, label, disabled, decide) => ({
    key,
    label,
    disabled,
    decides: true,
    run: () => {
      if (!screen.desk.ready) return;
      if (view.changedAt && performance.now() - view.changedAt < TO_NOTICE)
        screen.say("This run has just changed, so that did nothing. Read it again.");
      else if (copy.conflict) conflictDialog(screen, view, copy.text);
      else decide();
    },
  });
  return [
    deciding("p", "Approve", disabled, () => approve(screen, view, copy)),
    deciding("b", "Send back…", disabled, () => sendBack(screen, view, copy)),
    deciding("x", "Discard", closed, () => publish(screen, view, copy, { action: "discard" })),
    { key: "c", label: "Copy", run: () => screen.copy(copy.text, "Final text copied.") },
    wordCommand(screen),
  ];
}

/** @param {Screen} screen @returns {Command} */
export function wordCommand(screen) {
  const run = () => {
    const { view } = screen.desk;
    const latest = screen.confirmation;
    const shown = view?.copy && finalText("On screen", view, view.copy);
    const approved = latest?.decision.action === "approve" && latest.text.run !== shown?.run && latest.text;
    const justNow = latest && performance.now() - latest.at < JUST_NOW && !view?.copy?.scrap.get();
    const texts = (justNow ? [approved, shown] : [shown, approved]).filter(
      (each) => each !== false && each !== undefined,
    );
    if (texts.length) wordDialog(screen, texts);
  };
  return { key: "w", label: "Word…", run };
}

/** @param {string} which @param {View} view @param {Copy} copy @returns {FinalText} */
const finalText = (which, { run, round }, { text, state: { mended } }) => ({
  which,
  run: run.id,
  title: run.title,
  original: round.number,
  text,
  mended,
});

/** @param {Screen} screen @param {View} view @param {Copy} copy @param {Partial<Decision>} fields */
function publish(screen, view, copy, fields) {
  const { desk } = screen;
  if (!desk.ready || desk.view !== view) return;
  if (copy.conflict) {
    // Later, once the dialog that led here has closed.
    setTimeout(() => conflictDialog(screen, view, copy.text));
    return;
  }
  const replaced = desk.ledger.copy(view.run);
  const own = replaced?.reviewer === desk.ledger.reviewer && replaced.action !== "send_back";
  const note = screen.note.take() ?? (own ? replaced.note : undefined);
  const where = { question: "copy", round: lastRound(view.run), original: view.round.number };
  // A discard stores no text, so the browser keeps the editor's for an undo.
  const settled = fields.text === undefined ? undefined : copy.scrap.key;
  const { mended } = copy.state;
  const decision = desk.record({ ...where, note, mended, supersedes: replaced?.id, ...fields }, settled);
  copy.decided(decision);
  screen.confirmation = { decision, text: finalText("Just approved", view, copy), at: performance.now() };
  screen.say(undefined);
  desk.advance();
}

/** What was last decided, and the way back from it. @param {Screen} screen */
export function confirmation(screen) {
  if (!screen.confirmation) return undefined;
  const { decision, text } = screen.confirmation;
  if (!screen.desk.ledger.undoable.includes(decision)) return undefined;
  const word = { key: "", label: "Its Word file…", run: () => wordDialog(screen, [text]) };
  return [
    h("span", { title: text.title }, h("b", {}, `${described(decision)}: `), h("bdi", {}, text.title)),
    button(
      { key: "", label: "Undo that", decides: true, run: () => undo(screen, decision) },
      { class: "link" },
    ),
    decision.action === "approve" && button(word, { class: "link" }),
  ];
}

/** @param {Screen} screen @param {View} view @param {Copy} copy */
async function approve(screen, view, copy) {
  const { text } = copy;
  if (copy.stale) await copy.check();
  if (screen.desk.view !== view || copy.text !== text || screen.root.querySelector("dialog[open]")) return;
  const blocking = copy.proof?.open.filter((finding) => finding.blocking) ?? [];
  if (!blocking.length) return publish(screen, view, copy, { action: "approve", text });
  const scrap = screen.desk.scrap("waiver");
  const reason = h(
    "textarea",
    { rows: 3, maxlength: 20_000, autofocus: true, oninput: () => scrap.set(reason.value) },
    scrap.get(),
  );
  const allChanged = blocking.every(({ key }) => key);
  const body = [
    h("ul", { class: "plain" }, blocking.filter(({ key }, at) => key || at < 8).map(blockingLine)),
    h("label", {}, allChanged ? "Or say why it may go out as it is" : "Why may it go out anyway?", reason),
    h(
      "p",
      { class: "faint" },
      "A waiver leaves the critic right. If a finding is wrong, mark it a false alarm instead.",
    ),
  ];
  dialog(screen.root, `Approve over ${counted(blocking.length, "blocking finding")}?`, body, {
    label: allChanged ? "Approve" : "Waive and approve",
    submit: (form) => {
      const mended = form.getAll("mended").map(String);
      const waiver = reason.value.trim() ? reason.value : undefined;
      if (!waiver && mended.length < blocking.length)
        return allChanged ? "Tick each one that is mended, or give a reason." : "A waiver needs a reason.";
      scrap.set(null);
      if (mended.length) copy.confirm([...copy.state.mended, ...mended]);
      publish(screen, view, copy, { action: "approve", text, waiver });
    },
  });
}

/** @param {Finding} finding */
function blockingLine({ problem, quote, key, changed_from: was }) {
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

/** @param {Screen} screen @param {View} view @param {Copy} copy */
function sendBack(screen, view, copy) {
  const marks = view.run.rounds.flatMap(({ number }) => screen.desk.ledger.inForce(view.run, number));
  const count = (/** @type {string[]} */ ...actions) =>
    marks.filter(({ action }) => actions.includes(action)).length;
  const [real, missed] = [count("real", "wrong_severity"), count("missed")];
  // Apart from the note, or a request that was cancelled would go with the next answer.
  const scrap = screen.desk.scrap("request");
  const request = h(
    "textarea",
    { rows: 4, maxlength: 20_000, oninput: () => scrap.set(request.value) },
    scrap.get() ?? screen.note.value,
  );
  const told = `The loop starts again from your text. The reviser gets your note, ${counted(real, "real finding")} and ${counted(missed, "missed defect")}, less any that are confirmed as mended. False alarms are dropped.`;
  const body = [
    h("label", {}, "What should change?", request),
    h("p", { class: "faint" }, told),
    !screen.desk.queue.canRevise &&
      h(
        "p",
        { class: "aside warn" },
        "No model is configured. The request is kept, and can be run from New run once there is one.",
      ),
  ];
  dialog(screen.root, `Send back “${view.run.title}”`, body, {
    label: "Send back",
    submit: () => {
      const note = request.value.trim() ? request.value : undefined;
      if (!note && !(real + missed)) return "Say what should change, or mark a finding as real first.";
      if (!copy.conflict) scrap.set(null);
      if (!note?.includes(screen.note.value.trim())) screen.note.keep();
      publish(screen, view, copy, { action: "send_back", text: copy.text, note });
    },
  });
}

/** @param {Screen} screen @param {View} view */
export function outcome({ desk: { ledger } }, { run, copy }) {
  const decision = ledger.copy(run);
  if (!run.stop) return h("span", { class: "faint" }, "Still in the loop");
  if (!decision) return undefined;
  const differs = decision.text !== undefined && decision.text !== copy?.text;
  return h(
    "span",
    { class: "tag", "data-testid": "outcome" },
    `${described(decision)} by ${decision.reviewer}`,
    differs && h("b", { class: "warn" }, ", but not this text"),
  );
}
