/** The bar under the final text: how many changes are taken, and what the checks say. */

import { button, find, h, stepButton } from "../shell/dom.js";
import { formatCount } from "../shell/wording.js";
import { drawSuggestion } from "./apply.js";
import { editCommands, paintCopy } from "./change_commands.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */
/** @typedef {import("./final_text.js").Copy} Copy */

/**
 * Draws how many changes are taken, and what the checks say.
 * @param {Screen} screen @param {EditView} view
 */
export function drawStatus(screen, view) {
  const { copy } = view;
  const { previousChange, nextChange } = screen.commands;
  const edit = editCommands(screen, view);
  const { open = [], checks = [] } = copy.recheck ?? {};
  const { cautions, state } = copy;
  const reopen = () => (copy.setMended([]), paintCopy(screen));
  const steps = copy.count > 0 && [stepButton(previousChange, "↑"), stepButton(nextChange, "↓")];
  const taken = copy.count - state.left.length;
  const warned = new Set(
    cautions.flatMap(({ change }) => (change !== undefined && copy.isTaken(change) ? [change] : [])),
  );
  const bar = h(
    "div",
    { class: "row" },
    h(
      "b",
      { "data-testid": "taken" },
      copy.count ? `${taken} of ${formatCount(copy.count, "change")} taken` : "No changes",
    ),
    steps,
    [edit.toggle, edit.takeAll, edit.leaveAll].map((command) => button(command, { class: "quiet" })),
    h(
      "span",
      { class: "end", role: "status", "data-testid": "checked" },
      drawCheckSummary(copy, warned.size, checks),
    ),
  );
  const lines = [
    cautions.map(
      ({ change, message }) => change === undefined && h("li", {}, h("b", { class: "warn" }, "! "), message),
    ),
    open.map((finding, index) => drawOpenFinding(screen, view, finding, index)),
    state.mended.length > 0 &&
      h(
        "li",
        { class: "faint" },
        `Confirmed as mended: ${formatCount(state.mended.length, "finding")}.`,
        !screen.desk.readOnly &&
          button({ key: "", label: "Reopen", run: reopen }, { class: "quiet suggestion" }),
      ),
  ];
  return [bar, h("ul", { class: copy.stale && "stale", "data-testid": "warnings" }, lines)];
}

/** @param {Copy} copy @param {number} warned @param {string[]} checks */
function drawCheckSummary({ stale, error, recheck }, warned, checks) {
  if (stale)
    return h("span", { class: error ? "warn" : "faint", title: error }, error ? "Not checked" : "Checking…");
  const changed = recheck?.open.filter(({ key }) => key).length ?? 0;
  const unfixed = (recheck?.open.length ?? 0) - changed;
  const parts = [
    changed && `${changed} changed, not confirmed`,
    unfixed && `${formatCount(unfixed, "finding")} unfixed`,
    warned && `${formatCount(warned, "change")} to look at`,
  ];
  const title = checks.length ? `Checked again: ${checks.join(", ")}` : "No check applies to this text";
  if (unfixed || changed || warned)
    return h("b", { class: "warn", title }, parts.filter(Boolean).join(" · "));
  return checks.length
    ? h("b", { class: "pass", title }, "✓ The checks found no fault")
    : h("span", { class: "faint" }, title);
}

/** @param {Screen} screen @param {EditView} view @param {OpenFinding} finding @param {number} index */
function drawOpenFinding(screen, view, finding, index) {
  const { copy } = view;
  const { blocking, problem, quote, key } = finding;
  const state = `! ${key ? "Changed, not confirmed" : "Unfixed"}${blocking ? ", blocking" : ""}: `;
  const run = () => key && (copy.setMended([...copy.state.mended, key]), paintCopy(screen));
  const confirm = {
    key: "",
    label: "It is mended",
    run,
    decides: true,
    disabled: screen.desk.readOnly || copy.stale,
  };
  const show = () =>
    find(screen.regions.texts, `[data-opens~="${index}"]`)?.scrollIntoView({ block: "center" });
  return h(
    "li",
    { class: "typed", onclick: show },
    h("b", { class: blocking ? "fail" : "warn" }, state),
    problem ?? `“${quote}”`,
    key
      ? button(confirm, { class: "quiet suggestion" })
      : drawSuggestion(screen, view, finding, undefined, { class: "quiet suggestion" }),
  );
}
