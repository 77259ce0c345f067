/** What Audit and Compare share: texts alone, under a token in place of their run. */

import { takeTags } from "../labelling/tags.js";
import { drawQuestion } from "../labelling/verdict_commands.js";
import { button, h } from "../shell/dom.js";
import { describeDecision } from "../shell/wording.js";
import { defaults } from "./defaults.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */

/** @typedef {[key: string, label: string, fields: Partial<DeskDecision>]} Answer */

/**
 * Returns the common part of a blind mode.
 * @param {{advice: string, question: string, answers: Answer[], drawTexts: ItemRegions["texts"]}} options
 */
export function blindMode({ advice, question, answers, drawTexts }) {
  /** @type {Mode["commands"]} */
  const commands = (screen, view) => answers.map((answer) => answerCommand(screen, view, answer));
  return /** @satisfies {Partial<Mode>} */ ({
    ...defaults,
    openToViewers: false,
    linksToRuns: false,
    // The server names a next item only if it sent both together.
    nextItem: (queue, item) => item.next ?? queue.upcoming(item.ref),

    regions: {
      run: (screen, view) => drawBar(screen, view, advice),
      texts: drawTexts,
      answers: (screen, view) =>
        drawQuestion(
          question,
          commands(screen, view).map((command) => button(command)),
        ),
    },
    sidePanel: () => [],
    itemData: ({ run }) => ({ token: run.id }),
    commands,

    help: { ...defaults.help, summary: advice, listsDisabled: false },
    noteHint: "It goes with your answer.",
    // An item has only a token, and its number says nothing of which version it is.
    nameInHistory: (_, run) => firstWords(run?.rounds[0].draft ?? "") || "An earlier item",
    nameInRefusal: () => "this item",
  });
}

/** @param {string} draft */
const firstWords = (draft) => draft.trim().replace(/^(.{50}).+/su, "$1…");

/** @param {Screen} screen @param {View} view @param {Answer} answer @returns {Command} */
function answerCommand(screen, view, [key, label, fields]) {
  const { desk } = screen;
  const given = desk.answer(view.run, 0);
  const run = () => {
    if (!desk.ready || desk.view !== view) return;
    const decision = desk.record({
      note: screen.note.take() ?? given?.note,
      tags: takeTags(desk),
      ...fields,
    });
    desk.advance();
    screen.say(`${describeDecision(decision)}.`);
  };
  // The first blind answer is the one that counts, so a slip is mended by Undo.
  return { key, label, run, decides: true, disabled: Boolean(given && given.action !== "cant_judge") };
}

/** @param {Screen} screen @param {View} view @param {string} advice */
function drawBar({ desk }, { run }, advice) {
  const given = desk.answer(run, 0);
  return [
    h("h1", {}, run.title),
    h("span", { class: "faint" }, advice),
    given &&
      h(
        "span",
        { class: "tag end", "data-testid": "given" },
        `${describeDecision(given)}. Undo to change it.`,
      ),
  ];
}
