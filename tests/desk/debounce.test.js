import assert from "node:assert/strict";
import { test } from "node:test";
import { createBounceTest } from "../../components/desk/assets/shell/debounce.js";

const ACCEPT = { key: "1", label: "Accept", decides: true };
const REJECT = { key: "2", label: "Reject", decides: true };
const NEXT = { key: "ArrowRight", label: "Next" };

const press = (command, at) => [command, { type: "keydown", timeStamp: 10_000 + at, detail: 0 }];
const click = (command, at, detail = 1) => [command, { type: "click", timeStamp: 10_000 + at, detail }];

function bounces(...events) {
  const isBounce = createBounceTest();
  return events.map((each) => isBounce(...each));
}

test("the same key within a fifth of a second is a bounce, which does not put off the next", () => {
  assert.deepEqual(bounces(press(ACCEPT, 0), press(ACCEPT, 199), press(ACCEPT, 200)), [false, true, false]);
});

test("another key at once is no bounce", () => {
  assert.deepEqual(bounces(press(ACCEPT, 0), press(REJECT, 10)), [false, false]);
});

test("a click just after a key is no double click", () => {
  assert.deepEqual(bounces(press(ACCEPT, 0), click(REJECT, 100)), [false, false]);
});

test("a quick second click is a bounce even on another button", () => {
  assert.deepEqual(bounces(click(ACCEPT, 0), click(REJECT, 239), click(REJECT, 250)), [false, true, false]);
});

test("what the browser calls a double click is a bounce, however slow", () => {
  assert.deepEqual(bounces(click(ACCEPT, 0), click(ACCEPT, 450, 2)), [false, true]);
});

test("a command that decides nothing never bounces, and hides no bounce", () => {
  assert.deepEqual(bounces(press(ACCEPT, 0), press(NEXT, 1), press(NEXT, 2), press(ACCEPT, 3)), [
    false,
    false,
    false,
    true,
  ]);
});
