import assert from "node:assert/strict";
import { test } from "node:test";
import { createSlicer } from "../../components/desk/assets/reading/highlights.js";
import { isOneLineJson, splitIntoLines } from "../../components/desk/assets/reading/json_outline.js";

/** Returns each line indented by its depth, with a bar after its key. */
function outline(text) {
  const slice = createSlicer(text);
  return splitIntoLines(text).map(
    ({ start, value, end, depth }) => `${"  ".repeat(depth)}${slice(start, value)}|${slice(value, end)}`,
  );
}

test("only a short object or list on one line is laid out", () => {
  for (const text of ['{"a": 1}', " [1, 2]\n"]) assert.equal(isOneLineJson(text), true, text);
  for (const text of ["[1] A citation.", '{\n"a": 1}', '"text"', "12", "", `["${"x".repeat(30_000)}"]`])
    assert.equal(isOneLineJson(text), false, text.slice(0, 20));
});

test("each key starts a line, at its depth", () => {
  assert.deepEqual(outline('{"a": 1, "b": {"c": [1, 2]}, "d": null}'), [
    '{"a": |1, ',
    '"b": |{',
    '  "c": |[1, 2]}, ',
    '"d": |null}',
  ]);
});

test("each object in a list starts a line", () => {
  assert.deepEqual(outline('[{"a":1},{"a":2}]'), ['[{"a":|1},', '  {"a":|2}]']);
});

test("brackets, commas and quotes inside a string start no line", () => {
  assert.deepEqual(outline('{"a":"x\\": {[,","b":2}'), ['{"a":|"x\\": {[,",', '"b":|2}']);
});

test("the lines are the whole text, in code points", () => {
  const text = ' {"😀": ["😁", {"b": []}], "c": {}} ';
  const lines = splitIntoLines(text);
  assert.equal(lines.map(({ start, end }) => createSlicer(text)(start, end)).join(""), text);
  assert.equal(lines.at(-1).end, Array.from(text).length);
});
