import assert from "node:assert/strict";
import { test } from "node:test";
import { foldRows } from "../../components/desk/assets/editing/folds.js";

const NO_FINDINGS = [{ spans: [] }, { spans: [] }];

/** Returns a row for each character of the pattern. An x has a change. */
const rowsLike = (pattern, length = 600) =>
  Array.from(pattern, (kind, at) => {
    const [start, end] = [at * length, (at + 1) * length];
    return { row: [start, end, start, end], changes: kind === "x" ? [[at, [start, end, start, end]]] : [] };
  });

/** Returns the pattern of the rows. A digit is a fold of that many. */
const patternOf = (rows) => rows.map(({ fold, changes }) => fold ?? (changes.length ? "x" : ".")).join("");

test("a long unchanged stretch is folded, with a paragraph open beside each change", () => {
  assert.equal(patternOf(foldRows(rowsLike("...x.....x...."), NO_FINDINGS)), "2.x.3.x.3");
});

test("a fold spans its rows on both sides", () => {
  assert.deepEqual(foldRows(rowsLike("x..."), NO_FINDINGS).at(-1).row, [1200, 2400, 1200, 2400]);
});

test("a stretch just short of the limit stays open", () => {
  assert.equal(patternOf(foldRows(rowsLike("x...", 599), NO_FINDINGS)), "x...");
});

test("a finding on either side keeps its paragraph and its neighbours open", () => {
  const finding = { spans: [{ start: 3000, end: 3600 }] };
  for (const highlighters of [
    [finding, { spans: [] }],
    [{ spans: [] }, finding],
  ])
    assert.equal(patternOf(foldRows(rowsLike("x........"), highlighters)), "x.2...2");
});

test("nothing is folded once unfolded, or in a text with no change", () => {
  assert.equal(patternOf(foldRows(rowsLike("x....."), NO_FINDINGS, true)), "x.....");
  assert.equal(patternOf(foldRows(rowsLike("......"), NO_FINDINGS)), "......");
});
