/** What people decided: on this draft, and lately by this reviewer. */

import { button, dialog, h } from "./dom.js";
import { refOf } from "./ledger.js";
import { described, when } from "./words.js";

/** @typedef {import("./screen.js").Screen} Screen */

/** @param {Screen} screen @param {View} view */
export function history({ desk: { ledger } }, { run, round }) {
  const last = run.rounds[run.rounds.length - 1].number;
  const about = (/** @type {(run: Run, round: number) => Decision[]} */ of) => [
    ...of(run, round.number),
    ...(last === round.number ? [] : of(run, last).filter(({ question }) => question === "copy")),
  ];
  const all = about(ledger.history.bind(ledger));
  if (!all.length) return undefined;
  const standing = new Set(about(ledger.inForce.bind(ledger)));
  const entries = all.toReversed().map((decision) => {
    const who = [
      decision.reviewer,
      decision.model_labelled && "model-labelled",
      decision.time && when(decision.time),
    ];
    return h(
      "li",
      {},
      h(standing.has(decision) || decision.action === "undo" ? "b" : "s", {}, described(decision)),
      decision.note && h("p", { class: "typed" }, decision.note),
      decision.waiver && h("p", { class: "typed" }, `Waiver: ${decision.waiver}`),
      h("p", { class: "faint small" }, who.filter(Boolean).join(" · ")),
    );
  });
  return [
    h("h3", {}, `History of v${round.number}`),
    h("ul", { class: "history", "data-testid": "history" }, entries),
  ];
}

/** @param {string} draft */
const opening = (draft) => draft.trim().replace(/^(.{50}).+/su, "$1…");

/** @param {Screen} screen */
export function recentDialog({ desk, root }) {
  const rows = desk.ledger.undoable
    .slice(-20)
    .toReversed()
    .map((decision) => {
      const run = desk.queue.held(refOf(decision))?.run;
      // A blind item has only a token, and its number says nothing of which version it is.
      const label = desk.blind
        ? opening(run?.rounds[0].draft ?? "") || "An earlier item"
        : `v${refOf(decision)[1]} of ${run?.title ?? decision.run}`;
      const open = () => {
        box.close();
        desk.go(refOf(decision));
      };
      return h(
        "li",
        {},
        button({ key: "", label, run: open }, { class: "link" }),
        h("span", { class: "faint" }, described(decision)),
      );
    });
  const box = dialog(
    root,
    "Your latest decisions",
    rows.length
      ? h("ul", { class: "recent" }, rows)
      : h("p", {}, "You have decided nothing in this batch yet."),
  );
}
