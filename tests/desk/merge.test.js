import assert from "node:assert/strict";
import { test } from "node:test";
import { applyChanges, compareRoughly, restoreLineEnds } from "../../components/desk/assets/editing/merge.js";
import { createSlicer } from "../../components/desk/assets/reading/highlights.js";

const ORIGINAL = "😀 red cat\nold dog";
const PROPOSAL = "😀 purple cat\ndog!";
// prettier-ignore
const COMPARISON = {
  changes: [[2, 5, 2, 8], [10, 14, 13, 13], [17, 17, 16, 17]],
  rows: [[0, 10, 0, 13], [10, 17, 13, 17]],
};
const leaving = (...left) => applyChanges(ORIGINAL, PROPOSAL, COMPARISON, new Set(left));

test("taking every change gives the proposal, and leaving every one the original", () => {
  assert.equal(leaving().text, PROPOSAL);
  assert.deepEqual(leaving().comparison, COMPARISON);
  assert.equal(leaving(0, 1, 2).text, ORIGINAL);
});

test("a replacement, a deletion and an insertion can each be left alone", () => {
  assert.equal(leaving(0).text, "😀 red cat\ndog!");
  assert.equal(leaving(1).text, "😀 purple cat\nold dog!");
  assert.equal(leaving(2).text, "😀 purple cat\ndog");
});

test("changes and rows point into the merged text", () => {
  const { text, comparison } = leaving(0);
  const inText = ([, , start, end]) => createSlicer(text)(start, end);
  assert.deepEqual(comparison.changes.map(inText), ["red", "", "!"]);
  assert.deepEqual(comparison.rows.map(inText), ["😀 red cat\n", "dog!"]);
});

test("a change that was left still says what it offered", () => {
  assert.equal(leaving(0).offered(0), "purple");
});

test("a rough comparison is one change in code points, or none", () => {
  assert.deepEqual(compareRoughly("😀 a b", "😀 xy b").changes, [[2, 3, 2, 4]]);
  assert.deepEqual(compareRoughly("same", "same").changes, []);
});

test("a rough comparison leads from either text to the other", () => {
  const texts = ["", "a", "aa", "aba", "😀", "😁", "a😀a", "a\r\nb"];
  for (const one of texts)
    for (const other of texts)
      assert.equal(applyChanges(one, other, compareRoughly(one, other), new Set()).text, other);
});

test("typing keeps the old line ends, and gives new lines the stated one", () => {
  assert.equal(restoreLineEnds("a\r\nb\nc", "a\nb\nc", "\n"), "a\r\nb\nc");
  assert.equal(restoreLineEnds("a\r\nb\rc", "a\nB\nc", "\n"), "a\r\nB\rc");
  assert.equal(restoreLineEnds("😀\r\nb", "😀\nb\nc", "\r\n"), "😀\r\nb\r\nc");
});

test("a lone carriage return does not swallow a line break that is typed after it", () => {
  assert.equal(restoreLineEnds("a\rb", "a\n\nb", "\n"), "a\n\nb");
});
