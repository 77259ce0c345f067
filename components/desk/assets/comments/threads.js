/** Gathers the comments on a run into threads. Mirrors redraft/editing/threads.py. */

import { findNearest } from "../labelling/selection.js";
import { createSlicer } from "../reading/highlights.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */
/** @typedef {{author: string, text: string, time?: string, decision?: DeskDecision}} Message */
/**
 * @typedef {object} Thread
 * @property {string} id
 * @property {number} round
 * @property {string} [quote]
 * @property {number} [start] Where the quote stood in the text that its author was reading.
 * @property {Message[]} messages Those that came in the Word file have no decision.
 * @property {boolean} resolved
 */

/** Returns the upload's threads, and then those of the desk. @param {RunView} run @param {DeskDecision[]} all */
export function listThreads({ file_comments: fromFile, rounds: [first] }, all) {
  /** @type {Map<string, Thread>} */
  const threads = new Map();
  const open = (/** @type {Omit<Thread, "messages">} */ thread) => {
    const known = threads.get(thread.id) ?? { ...thread, messages: [] };
    threads.set(thread.id, known);
    return known;
  };
  const slice = createSlicer(fromFile.length ? first.draft : "");
  for (const { id, thread, start, end, resolved, ...message } of fromFile) {
    const quote = slice(start ?? 0, end ?? 0) || undefined;
    open({ id: `file:${thread ?? id}`, round: first.number, quote, start, resolved }).messages.push(message);
  }
  const decisions = all.filter(({ question }) => question === "comment");
  const undone = new Set(decisions.filter(({ action }) => action === "undo").map((each) => each.supersedes));
  for (const decision of decisions.filter(({ id, action }) => action !== "undo" && !undone.has(id))) {
    const { id, round, quote, start, action, reviewer: author, note: text = "", time } = decision;
    const thread = open({ id: decision.thread ?? id, round, quote, start, resolved: false });
    if (action === "comment") thread.messages.push({ author, text, time, decision });
    else thread.resolved = action === "resolve";
  }
  return [...threads.values()].filter(({ messages }) => messages.length);
}

/** @param {Screen} screen @param {View} view */
export const threadsOf = ({ desk }, { run }) => listThreads(run, desk.ledger.all(run));

/**
 * Returns where a text has the words of each open thread.
 * @param {Screen} screen @param {View} view @param {string} text
 * @returns {import("../reading/highlights.js").Span[]}
 */
export const threadSpans = (screen, view, text) =>
  threadsOf(screen, view).flatMap(({ quote, start = 0, resolved }, index) =>
    !resolved && quote?.trim() && text.includes(quote)
      ? [{ ...findNearest(text, { quote, start, end: start }), index, kind: "thread" }]
      : [],
  );

/** Returns a thread in words, as the reviser is told of it. @param {Thread} thread */
export const describeThread = ({ quote, messages }) =>
  (quote ? `On “${quote}”: ` : "") + messages.map(({ text }) => text).join("\nReply: ");
