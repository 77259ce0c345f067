import assert from "node:assert/strict";
import { test } from "node:test";
import {
  findNearest,
  placeInVersion,
  splitSentences,
} from "../../components/desk/assets/labelling/selection.js";
import { createSlicer, findingSpans, rowsOf } from "../../components/desk/assets/reading/highlights.js";

test("slices count code points, as the server does", () => {
  assert.equal(createSlicer("plain text")(6, 10), "text");
  assert.equal(createSlicer("😀😀 text")(1, 4), "😀 t");
  assert.equal(createSlicer("e\u0301a")(2, 3), "a");
});

test("sentences are trimmed, and placed in code points", () => {
  assert.deepEqual(splitSentences("  Hi 😀 there. Bye now.\n\n"), [
    { quote: "Hi 😀 there.", start: 2, end: 13 },
    { quote: "Bye now.", start: 14, end: 22 },
  ]);
});

test("of two occurrences, the nearer is found", () => {
  const text = "😀😀 cat and a cat";
  assert.deepEqual(findNearest(text, { quote: "cat", start: 7 }), { quote: "cat", start: 3, end: 6 });
  assert.deepEqual(findNearest(text, { quote: "cat", start: 9 }), { quote: "cat", start: 13, end: 16 });
});

test("selected words are placed in the first version that has them, and typed words in none", () => {
  const versions = [
    { number: 0, draft: "A dog." },
    undefined,
    { number: 2, draft: "😀 cat.", assessment_id: "x" },
  ];
  const place = (quote) => placeInVersion({ quote, start: 0 }, versions, versions[0]);
  assert.deepEqual(place("cat"), { quote: "cat", start: 2, end: 5, round: 2, original: 0, assessment: "x" });
  assert.deepEqual(place("hen"), { quote: "hen" });
});

test("a finding with no place has no span, and the others keep their numbers", () => {
  assert.deepEqual(findingSpans([{}, { start: 0, end: 3 }]), [{ start: 0, end: 3, index: 1, doubt: false }]);
});

test("an insertion at a row's edge goes to the row that holds its new text", () => {
  // prettier-ignore
  const comparison = { rows: [[0, 5, 0, 5], [5, 9, 5, 12]], changes: [[5, 5, 5, 8]] };
  assert.deepEqual(
    rowsOf(comparison).map(({ changes }) => changes.length),
    [0, 1],
  );
});
