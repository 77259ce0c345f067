/** Label mode: each assessed draft with its critique. The reviewer says whether the critic was right. */

import { readSelection } from "../labelling/selection.js";
import { saveNoteWithVerdict, saveTagsWithVerdict } from "../labelling/verdict_commands.js";
import { drawCritique } from "../reading/critique.js";
import { drawTexts } from "../reading/texts.js";
import { nextInTurn, sighted } from "./sighted.js";

/** Why a queue is empty, for the orders that leave drafts out. @type {Record<string, string>} */
const EMPTY_ORDERS = {
  split: "No draft of this batch has been passed by one critic and failed by another.",
  disputed: "No draft of this batch has been passed by one person and failed by another.",
};

/** @type {Mode} */
export const label = {
  ...sighted,
  title: "Label",
  orders: {
    "": "In order",
    worst: "Worst first",
    uncertain: "Most uncertain",
    split: "Critics disagree",
    disputed: "People disagree",
  },
  question: ({ order }) => (order === "disputed" ? "adjudication" : "verdict"),

  regions: { ...sighted.regions, texts: drawTexts, critique: drawCritique },
  // An adjudicator starts from what the others said.
  sidePanel: ({ order }) =>
    order === "disputed"
      ? ["history", "critique", "comments", "runDetails"]
      : ["critique", "comments", "history", "runDetails"],
  tools: ["sources", "markup", "inline", "comment", "history", "link", "help"],

  afterVerdict: ({ desk }) => desk.advance(),
  saveNote: saveNoteWithVerdict,
  takesTags: () => true,
  saveTags: saveTagsWithVerdict,

  versionSwitcher({ desk }, { run, round, other }) {
    const numbers = run.rounds.map(({ number }) => number).filter((number) => number !== round.number);
    return numbers.length > 1 ? () => desk.compareWith(nextInTurn(numbers, other?.number)) : undefined;
  },

  readOtherSelection: ({ regions }, { other }) => other && readSelection(regions.texts, "other", other.draft),
  otherVersions: ({ other }) => [other],

  compareWithEarlier(screen, { run, round }) {
    const submit = () => screen.startSession({ ...screen.desk.session, mode: "edit", order: "" }, run.id);
    return { title: `v${round.number}`, text: round.draft, action: { label: "Open in Edit mode", submit } };
  },

  describeEmptyQueue: ({ order }) =>
    EMPTY_ORDERS[order] ?? "Drafts appear here as soon as the critic has assessed them.",
};
