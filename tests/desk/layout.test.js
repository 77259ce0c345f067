import assert from "node:assert/strict";
import { test } from "node:test";
import { listThreads } from "../../components/desk/assets/comments/threads.js";
import { isAllMarks, layOutCode, moveLayout, within } from "../../components/desk/assets/reading/layout.js";

const style = (start, end, look) => ({ start, end, looks: [look] });
const spans = (all) => all.map(({ start, end }) => [start, end]);
const TEXT = "a **bold** b\nnext";
const LAYOUT = {
  blocks: layOutCode(TEXT).blocks,
  styles: [
    style(2, 4, "syntax"),
    style(4, 8, "bold"),
    style(8, 10, "syntax"),
    { ...style(12, 12, "note"), shows: "1" },
  ],
};

test("code is laid out by lines, in code points", () => {
  assert.deepEqual(spans(layOutCode("🙂\r\n\nb").blocks).flat(), [0, 3, 3, 4, 4, 5]);
});

test("a note's mark goes with the text before it", () => {
  assert.equal(within(LAYOUT.styles, 10, 12).length, 1);
  assert.equal(within(LAYOUT.styles, 12, 13).length, 0);
});

test("a span of marks alone is told from one with words", () => {
  const slice = (start, end) => TEXT.slice(start, end);
  assert.deepEqual([isAllMarks(LAYOUT, slice, 1, 4), isAllMarks(LAYOUT, slice, 2, 5)], [true, false]);
});

test("a change moves the layout after it, and new words are never hidden", () => {
  const longer = moveLayout(LAYOUT, [4, 8, 4, 10]);
  assert.deepEqual(spans(longer.styles).flat(), [2, 4, 4, 10, 10, 12, 14, 14]);
  assert.deepEqual(spans(longer.blocks).flat(), [0, 15, 15, 19]);
  assert.deepEqual(spans(moveLayout(LAYOUT, [3, 3, 3, 6]).styles)[0], [7, 11]);
});

test("a reply joins its thread, and a removed comment leaves it", () => {
  const run = { file_comments: [{ id: "0", text: "Why?", start: 0, end: 1, resolved: false }] };
  const said = (id, fields) => ({
    id,
    question: "comment",
    action: "comment",
    note: id,
    round: 0,
    ...fields,
  });
  const threads = listThreads({ ...run, rounds: [{ number: 0, draft: "🙂 a" }] }, [
    said("reply", { thread: "file:0" }),
    said("gone"),
    said("u", { action: "undo", supersedes: "gone" }),
    said("r", { action: "resolve", thread: "file:0" }),
  ]);
  assert.deepEqual(
    threads.map(({ quote, resolved, messages }) => [quote, resolved, messages.map(({ text }) => text)]),
    [["🙂", true, ["Why?", "reply"]]],
  );
});
