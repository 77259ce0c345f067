/** Records whether the critic's verdict on a draft was right. */

import { button, h, openDialog } from "../shell/dom.js";
import {
  VERDICT_MEANINGS,
  describeDecision,
  formatScore,
  isByChecks,
  nameCriterion,
} from "../shell/wording.js";
import { takeTags } from "./tags.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */

/**
 * Returns the answers that make sense for the draft on screen, in the order of their buttons.
 * @param {Screen} screen @param {View} view @returns {Command[]}
 */
export function verdictCommands(screen, view) {
  const critic = view.round.assessment?.verdict;
  const verdictCommand = (
    /** @type {string} */ key,
    /** @type {string} */ label,
    /** @type {Partial<DeskDecision>} */ fields,
  ) => ({ key, label, decides: true, run: () => recordVerdict(screen, view, fields) });
  const cantJudge = verdictCommand("0", "Can't judge", { action: "cant_judge" });
  const override = {
    key: "3",
    label: "Override…",
    run: () => screen.desk.ready && openOverrideDialog(screen, view),
  };
  if (critic !== "pass" && critic !== "fail") {
    const stated = [
      verdictCommand("g", "Good: draft is fine", { action: "label", verdict: "pass" }),
      verdictCommand("f", "Needs work", { action: "label", verdict: "fail" }),
    ];
    return [...stated, ...(view.round.assessment ? [override] : []), cantJudge];
  }
  const opposite = critic === "pass" ? "fail" : "pass";
  return [
    verdictCommand("1", `Accept: ${VERDICT_MEANINGS[critic]}`, { action: "accept", verdict: critic }),
    verdictCommand("2", `Reject: ${VERDICT_MEANINGS[opposite]}`, { action: "reject", verdict: opposite }),
    override,
    cantJudge,
  ];
}

/** @param {Screen} screen @param {View} view @param {Partial<DeskDecision>} fields */
export function recordVerdict(screen, view, fields) {
  const { desk } = screen;
  if (!desk.ready || desk.view !== view) return;
  // A changed answer keeps the note of the one before.
  const note = screen.note.take() ?? desk.ledger.answer(view.run, view.round.number, desk.question)?.note;
  const decision = desk.record({
    assessment: view.round.assessment_id,
    note,
    tags: takeTags(desk),
    ...fields,
  });
  desk.mode.afterVerdict?.(screen);
  const explain = async () => {
    await desk.go(view.item.ref);
    screen.note.focus();
  };
  const invitation =
    decision.action === "reject" &&
    !decision.note &&
    button({ key: "", label: "Say why", run: explain }, { class: "link" });
  screen.say([`${describeDecision(decision)}.`, invitation, " ", h("bdi", {}, view.run.title)]);
}

/** @param {Screen} screen @param {View} view */
function openOverrideDialog(screen, view) {
  const assessment = view.round.assessment;
  const choice = (/** @type {HumanVerdict} */ value) =>
    h(
      "label",
      { class: "choice" },
      h("input", { type: "radio", name: "verdict", value }),
      VERDICT_MEANINGS[value],
    );
  // Apart from the note, or the reason for an override that was cancelled would go with the next answer.
  const autosave = screen.desk.autosave("override");
  const reason = h(
    "textarea",
    { name: "note", rows: 3, maxlength: 20_000, oninput: () => autosave.set(reason.value) },
    autosave.get() ?? screen.note.value,
  );
  const severities = ["", "1", "2", "3", "4", "5"].map((value) => h("option", { value }, value || "–"));
  const body = [
    h("fieldset", {}, h("legend", {}, "Your verdict"), choice("pass"), choice("fail")),
    h("label", {}, "Reason", reason),
    h(
      "fieldset",
      { class: "scores" },
      h("legend", {}, "Corrections, if any. Scores run from 0 to 1"),
      drawScoreField("score", "Overall score", assessment?.score),
      assessment?.criteria.map((result) =>
        drawScoreField(`of:${result.criterion}`, nameCriterion(view.run, result.criterion), result.score),
      ),
      h("label", {}, "Worst severity", h("select", { name: "severity" }, severities)),
    ),
  ];
  openDialog(screen.root, `Override the critic on v${view.round.number}`, body, {
    label: "Save override",
    submit: (data) => {
      const fields = parseOverride(data);
      if (typeof fields === "string") return fields;
      autosave.set(null);
      if (!reason.value.includes(screen.note.value.trim())) screen.note.save();
      recordVerdict(screen, view, { ...fields, note: reason.value });
    },
  });
}

/** @param {string} name @param {Child} label @param {number} [critics] */
const drawScoreField = (name, label, critics) =>
  h(
    "label",
    {},
    label,
    h("input", {
      name,
      inputmode: "decimal",
      autocomplete: "off",
      placeholder: critics === undefined ? undefined : `critic: ${formatScore(critics)}`,
    }),
  );

/**
 * Returns the override that the form holds, or else what is wrong with it.
 * @param {FormData} data @returns {Partial<DeskDecision> | string}
 */
function parseOverride(data) {
  const verdict = /** @type {HumanVerdict | null} */ (data.get("verdict"));
  if (!verdict) return "Say whether the draft is fine or needs work.";
  if (!String(data.get("note")).trim()) return "An override needs a reason.";
  const given = [...data].filter(
    ([name, value]) => (name === "score" || name.startsWith("of:")) && String(value).trim(),
  );
  const numbers = new Map(given.map(([name, value]) => [name, Number(String(value).replace(",", "."))]));
  if (![...numbers.values()].every((score) => score >= 0 && score <= 1))
    return "A score is a number from 0 to 1.";
  const scores = Object.fromEntries(
    [...numbers].filter(([name]) => name !== "score").map(([name, score]) => [name.slice(3), score]),
  );
  return {
    action: "override",
    verdict,
    score: numbers.get("score"),
    scores,
    severity: Number(data.get("severity")) || undefined,
  };
}

/**
 * Draws the question and the verdict's buttons, with the answer in force pressed.
 * @param {Screen} screen @param {View} view @param {string} [subject] What to call the judged draft.
 */
export function drawVerdictButtons(screen, view, subject = "this draft") {
  const { ledger, question } = screen.desk;
  const given = ledger.answer(view.run, view.round.number, question);
  const key = given && keyForAnswer(given, view.round.assessment?.verdict);
  const buttons = screen.desk
    .disableForViewer(verdictCommands(screen, view))
    .map((command) => button(command, { "aria-pressed": String(command.key === key) }));
  return drawQuestion(
    `${question === "verdict" ? "" : "People disagree. "}${askAbout(view, subject)}`,
    buttons,
  );
}

/** Draws the question that the buttons answer, above them. @param {string} text @param {Child} buttons */
export const drawQuestion = (text, buttons) => [
  h("p", { class: "question", id: "question", "data-testid": "question" }, text),
  h("div", { class: "row", role: "group", "aria-labelledby": "question" }, buttons),
];

/** Puts the critic's claim as a question. @param {View} view @param {string} subject */
function askAbout({ run, round: { assessment } }, subject) {
  if (assessment?.verdict === "fail") return `The critic says ${subject} needs work. Is the critic right?`;
  if (assessment?.verdict !== "pass")
    return `${assessment?.verdict ? "The critic could not tell" : "No critic gave a verdict"}. Is ${subject} fine?`;
  return `The critic ${isByChecks(run, assessment) ? `found no fault in ${subject}` : `says ${subject} is fine`}. Is the critic right?`;
}

/** @type {Record<string, string>} */
const KEYS = { override: "3", cant_judge: "0", pass: "g", fail: "f" };

/**
 * Returns the key that would give this answer now. It may have been given to an earlier assessment.
 * @param {DeskDecision} given @param {Verdict} [critic]
 */
function keyForAnswer({ action, verdict = "pass" }, critic) {
  if (action in KEYS || (critic !== "pass" && critic !== "fail")) return KEYS[action] ?? KEYS[verdict];
  return verdict === critic ? "1" : "2";
}

/**
 * Saves the note with the reviewer's verdict on this draft, or on its own if they have given none.
 * @param {Screen} screen @param {View} view
 */
export function saveNoteWithVerdict(screen, view) {
  const given = screen.desk.ledger.answer(view.run, view.round.number, screen.desk.question);
  if (!given) return screen.note.save();
  recordVerdict(screen, view, repeatAnswer(given, view));
}

/** Saves the tags with the reviewer's verdict on this draft, if they have given one. @param {Screen} screen @param {View} view */
export function saveTagsWithVerdict({ desk }, view) {
  const given = desk.ledger.answer(view.run, view.round.number, desk.question);
  if (given)
    desk.record({
      assessment: view.round.assessment_id,
      note: given.note,
      tags: takeTags(desk),
      ...repeatAnswer(given, view),
    });
}

/** @param {DeskDecision} given @param {View} view @returns {Partial<DeskDecision>} */
function repeatAnswer({ action, round, verdict, score, scores, severity }, view) {
  // An answer to an earlier assessment of the draft may not fit this one.
  const own = round === view.round.number || action === "cant_judge" ? action : "label";
  return { action: own, verdict, score, scores, severity };
}
