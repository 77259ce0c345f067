/** Which text goes out? */

import { dialog, h } from "./dom.js";
import { wordDialog } from "./word.js";
import { counted, described } from "./words.js";

/** @typedef {import("./screen.js").Screen} Screen */
/** @typedef {import("./copy.js").Copy} Copy */

/** @param {Screen} screen @param {View} view @param {Copy} copy @returns {Command[]} */
export function publishCommands(screen, view, copy) {
  const closed = !view.run.stop || screen.desk.readOnly;
  const disabled = closed || !copy.text.trim();
  const ready = (/** @type {() => void} */ run) => () => screen.desk.ready && run();
  return [
    { key: "p", label: "Approve", disabled, run: ready(() => approve(screen, view, copy)) },
    { key: "b", label: "Send back…", disabled, run: ready(() => sendBack(screen, view, copy)) },
    {
      key: "x",
      label: "Discard",
      disabled: closed,
      run: () => publish(screen, view, { action: "discard" }),
    },
    { key: "c", label: "Copy", run: () => screen.copy(copy.text, "Final text copied.") },
    { key: "w", label: "Word…", run: () => wordDialog(screen, view, copy) },
  ];
}

/** @param {Screen} screen @param {View} view @param {Partial<Decision>} fields */
function publish(screen, view, fields) {
  const { desk } = screen;
  if (!desk.ready || desk.view !== view) return;
  const where = { question: "copy", round: view.run.rounds.at(-1)?.number, original: view.round.number };
  // A discard stores no text, so the browser keeps the editor's for an undo.
  const settled = fields.text === undefined ? undefined : view.copy?.scrap.key;
  const decision = desk.record({ ...where, note: screen.note.take(), ...fields }, settled);
  desk.advance();
  screen.say(`${described(decision)}.`);
}

/** @param {Screen} screen @param {View} view @param {Copy} copy */
async function approve(screen, view, copy) {
  const { text } = copy;
  if (copy.stale) await copy.check();
  if (screen.desk.view !== view || copy.text !== text || screen.root.querySelector("dialog[open]")) return;
  const blocking = copy.proof?.open.filter((finding) => finding.blocking) ?? [];
  if (!blocking.length) return publish(screen, view, { action: "approve", text });
  const scrap = screen.desk.scrap("waiver");
  const reason = h(
    "textarea",
    { rows: 3, maxlength: 20_000, oninput: () => scrap.set(reason.value) },
    scrap.get(),
  );
  const body = [
    h(
      "ul",
      { class: "plain" },
      blocking.slice(0, 8).map(({ problem, quote }) => h("li", { class: "typed" }, problem ?? quote)),
    ),
    h("label", {}, "Why may it go out anyway?", reason),
    h(
      "p",
      { class: "faint" },
      "A waiver leaves the critic right. If a finding is wrong, mark it a false alarm instead.",
    ),
  ];
  dialog(screen.root, `Approve over ${counted(blocking.length, "blocking finding")}?`, body, {
    label: "Waive and approve",
    submit: () => {
      if (!reason.value.trim()) return "A waiver needs a reason.";
      scrap.set(null);
      publish(screen, view, { action: "approve", text, waiver: reason.value });
    },
  });
}

/** @param {Screen} screen @param {View} view @param {Copy} copy */
function sendBack(screen, view, copy) {
  const marks = view.run.rounds.flatMap(({ number }) => screen.desk.ledger.inForce(view.run, number));
  const count = (/** @type {string[]} */ ...actions) =>
    marks.filter(({ action }) => actions.includes(action)).length;
  const [real, missed] = [count("real", "wrong_severity"), count("missed")];
  const note = h(
    "textarea",
    { rows: 4, maxlength: 20_000, oninput: () => screen.note.set(note.value) },
    screen.note.value,
  );
  const told = `The loop starts again from your text. The reviser gets your note, ${counted(real, "real finding")} and ${counted(missed, "missed defect")}, less any that you have mended. False alarms are dropped.`;
  const body = [
    h("label", {}, "What should change?", note),
    h("p", { class: "faint" }, told),
    !screen.desk.queue.canRevise &&
      h(
        "p",
        { class: "aside warn" },
        "No model is configured. The request is kept, and can be run from New run once there is one.",
      ),
  ];
  dialog(screen.root, "Send back", body, {
    label: "Send back",
    submit: () =>
      note.value.trim() || real + missed
        ? publish(screen, view, { action: "send_back", text: copy.text })
        : "Say what should change, or mark a finding as real first.",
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
