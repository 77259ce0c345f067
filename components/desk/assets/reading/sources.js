/** The task and its sources, with the passages that findings point to. */

import { h } from "../shell/dom.js";
import { holdsPrompt } from "./conversation.js";
import { Highlighter, createSlicer } from "./highlights.js";
import { drawOutline, isOneLineJson } from "./json_outline.js";

const CONTEXT_LENGTH = 70;

/** @param {Task} task */
export function drawTask(task) {
  const { constraints } = task;
  const prompt = holdsPrompt(task) ? undefined : task.prompt;
  const { min_words: least, max_words: most, terminology = {} } = constraints;
  const terms = (/** @type {string} */ lead, /** @type {string[]} */ listed = []) =>
    listed.length > 0 && `${lead} ${listed.map((term) => `“${term}”`).join(" ")}`;
  const limits = [
    least !== undefined && `at least ${least} words`,
    most !== undefined && `at most ${most} words`,
    constraints.max_sentence_words && `sentences of at most ${constraints.max_sentence_words} words`,
    constraints.max_title_characters && `a title of at most ${constraints.max_title_characters} characters`,
    terms("must say", constraints.required_terms),
    terms("never", constraints.banned_terms),
    terms("house terms", Object.values(terminology)),
    terms("sections", constraints.required_sections),
    constraints.json_schema && "JSON to a schema",
    constraints.must_cite && "with citations",
  ].filter(Boolean);
  if (!prompt && !limits.length) return undefined;
  return [
    h("b", {}, "Task"),
    h("span", { class: "typed" }, prompt, limits.length > 0 && ` (${limits.join(", ")})`),
  ];
}

/** @param {View} view */
export function drawSources({ run, round }) {
  const passages = (round.assessment?.findings ?? []).flatMap(({ passage }, index) =>
    passage ? [{ ...passage, index }] : [],
  );
  return run.task.sources.map((source, at) => {
    const highlighter = new Highlighter(
      source.text,
      passages.filter((passage) => passage.source === at + 1),
    );
    const title = h("h2", {}, h("b", {}, `Source ${at + 1}`), source.id && ` ${source.id}`);
    const body = isOneLineJson(source.text)
      ? drawOutline(source.text, highlighter)
      : highlighter.draw(0, source.text.length);
    return h(
      "section",
      {},
      h("div", { class: "heads" }, h("div", { class: "head" }, title)),
      h("div", { class: "source typed" }, body),
    );
  });
}

/**
 * Each source's slicer. Making one takes a pass over the text, which 200 findings should not each repeat.
 * @type {WeakMap<Source, ReturnType<typeof createSlicer>>}
 */
const slicers = new WeakMap();

/** Draws the passage with a little of what surrounds it. @param {Task} task @param {Passage} passage */
export function drawExcerpt(task, { source: number, start, end }) {
  const source = task.sources[number - 1];
  const slice = slicers.get(source) ?? createSlicer(source.text);
  slicers.set(source, slice);
  const before =
    start > CONTEXT_LENGTH ? slice(start - CONTEXT_LENGTH, start).replace(/^\S*\s|^/, "…") : slice(0, start);
  const after = slice(end + CONTEXT_LENGTH, end + CONTEXT_LENGTH + 1)
    ? slice(end, end + CONTEXT_LENGTH).replace(/\s\S*$|$/, "…")
    : slice(end, end + CONTEXT_LENGTH);
  const where = [source.id, source.places.findLast(([at]) => at <= start)?.[1]].filter(Boolean).join(", ");
  return h(
    "blockquote",
    {},
    h("cite", {}, `Source ${number}`),
    where && h("bdi", { class: "place" }, where),
    h("span", { dir: "auto" }, before, h("b", {}, slice(start, end)), after),
  );
}

/** Draws what a finding rests on, and how it would be mended. @param {Task} task @param {Finding} finding */
export function drawGrounds(
  task,
  { passage, evidence, style_rule: rule, fix, replacement, found_by: finder },
) {
  /** @type {(title: string, text?: string) => Child} */
  const quote = (title, text) =>
    text && h("blockquote", {}, h("cite", {}, title), h("span", { dir: "auto" }, text));
  /** @type {(title: string, text?: string) => Child} */
  const line = (title, text) =>
    text && h("p", { class: "typed" }, h("span", { class: "faint" }, title), text);
  // A check's fix already says it.
  const offered = replacement !== undefined && !finder?.endsWith(" check");
  return [
    passage ? drawExcerpt(task, passage) : quote("Evidence", evidence),
    quote("Style guide", rule),
    line("Fix: ", fix),
    offered && line("Suggests: ", replacement ? `“${replacement}”` : "removing these words"),
  ];
}
