/** How verdicts, scores and decisions read on screen. */

/** @type {Record<Verdict, string>} */
export const VERDICTS = { pass: "Fine", fail: "Needs work", unknown: "Unknown" };
/** @type {Record<Verdict, string>} */
export const GLYPHS = { pass: "✓", fail: "✗", unknown: "?" };
/** @type {Record<HumanVerdict, string>} */
export const VERDICT_MEANINGS = { pass: "draft is fine", fail: "needs work" };

/** @type {Record<string, string>} */
const ACTIONS = {
  accept: "Accepted",
  reject: "Rejected",
  override: "Overrode",
  label: "Labelled",
  cant_judge: "Can't judge",
  real: "Real",
  false_alarm: "False alarm",
  wrong_severity: "Real, but regraded",
  missed: "Marked a missed defect",
  all_marked: "Marked everything",
  approve: "Approved",
  send_back: "Sent back",
  discard: "Discarded",
  left: "Preferred A",
  right: "Preferred B",
  prefer: "Preferred",
  no_preference: "No preference",
  note: "Note",
  edit: "Typed",
  comment: "Commented",
  resolve: "Resolved a comment",
  reopen: "Reopened a comment",
  undo: "Undid a decision",
};

/** @param {number} score */
export const formatScore = (score) => score.toFixed(2);

/** @param {number} count @param {string} noun */
export const formatCount = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {DeskDecision} decision */
export function describeDecision(decision) {
  if (decision.action === "prefer" && decision.original === undefined)
    return ACTIONS[decision.version ? "right" : "left"];
  const verdict = decision.verdict ? `: ${VERDICT_MEANINGS[decision.verdict]}` : "";
  const details = [
    decision.finding !== undefined && `finding ${decision.finding + 1}`,
    decision.version !== undefined && `v${decision.version}`,
    decision.question === "adjudication" && "as adjudicator",
    decision.blind && "blind",
    decision.waiver && "with a waiver",
    decision.score !== undefined && `score ${formatScore(decision.score)}`,
    ...Object.entries(decision.scores ?? {}).map(([name, score]) => `${name} ${formatScore(score)}`),
    decision.severity && `severity ${decision.severity}`,
  ].filter(Boolean);
  return `${ACTIONS[decision.action] ?? decision.action}${verdict}${details.length ? ` (${details.join(", ")})` : ""}`;
}

const CLOCK = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * Returns a time in the reader's format. An imported time may be in any form, and is then left as it is.
 * @param {string} time
 */
export const formatTime = (time) => (Number.isNaN(Date.parse(time)) ? time : CLOCK.format(new Date(time)));
