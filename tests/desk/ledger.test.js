import assert from "node:assert/strict";
import { test } from "node:test";
import { Ledger, refOf } from "../../components/desk/assets/saving/ledger.js";

const decision = (id, fields) => ({
  id,
  run: "r",
  round: 0,
  reviewer: "ann",
  question: "verdict",
  action: "accept",
  ...fields,
});
const undo = (id, supersedes, fields) => decision(id, { action: "undo", supersedes, ...fields });
const runWith = (decisions = [], rounds = [{ number: 0 }]) => ({ id: "r", rounds, decisions });
const ids = (decisions) => decisions.map(({ id }) => id);

function ledgerWith(...decisions) {
  const ledger = new Ledger("ann");
  decisions.forEach((each) => ledger.add(each));
  return ledger;
}

test("a later answer supersedes an earlier one, and both stay in the history", () => {
  const ledger = ledgerWith(decision("b", { action: "reject" }));
  const run = runWith([decision("a")]);
  assert.deepEqual(ids(ledger.inForce(run, 0)), ["b"]);
  assert.deepEqual(ids(ledger.history(run, 0)), ["a", "b"]);
});

test("undo brings the earlier answer back, and a second undo leaves none", () => {
  const ledger = ledgerWith(decision("a"), decision("b"), undo("u1", "b"));
  assert.equal(ledger.answer(runWith(), 0, "verdict").id, "a");
  assert.deepEqual(ids(ledger.undoable), ["a"]);
  ledger.add(undo("u2", "a"));
  assert.equal(ledger.answer(runWith(), 0, "verdict"), undefined);
  assert.deepEqual(ledger.undoable, []);
});

test("each reviewer has their own answer", () => {
  const run = runWith([decision("a"), decision("b", { reviewer: "bob" })]);
  assert.deepEqual(ids(ledgerWith().inForce(run, 0)), ["a", "b"]);
  assert.equal(ledgerWith().answer(run, 0, "verdict").id, "a");
});

test("a mark supersedes only that on the same finding, and missed defects add up", () => {
  const mark = (id, finding) => decision(id, { question: "finding", action: "real", finding });
  const missed = (id) => decision(id, { question: "missed", action: "missed" });
  const ledger = ledgerWith(mark("a", 0), mark("b", 1), mark("c", 0), missed("d"), missed("e"));
  assert.deepEqual(ids(ledger.inForce(runWith(), 0)), ["b", "c", "d", "e"]);
});

test("a verdict follows its draft to a later assessment, and a mark does not", () => {
  const rounds = [{ number: 0, assessed_again: 2 }, { number: 1 }, { number: 2 }];
  const run = runWith([decision("a"), decision("m", { question: "finding", finding: 0 })], rounds);
  assert.deepEqual(ids(ledgerWith().inForce(run, 2)), ["a"]);
  assert.deepEqual(ledgerWith().inForce(run, 1), []);
  assert.deepEqual(ids(ledgerWith(decision("b", { round: 2 })).inForce(run, 0)), ["m", "b"]);
});

test("an answer under a new name replaces that under the old, until it is undone", () => {
  const run = runWith([decision("old", { reviewer: "anne" }), decision("new", { supersedes: "old" })]);
  assert.deepEqual(ids(ledgerWith().inForce(run, 0)), ["new"]);
  assert.deepEqual(ids(ledgerWith(undo("u", "new")).inForce(run, 0)), ["old"]);
});

test("the latest decision on the copy holds whoever made it, until the run gains a round", () => {
  const approval = (id, reviewer) => decision(id, { question: "copy", action: "approve", reviewer });
  const decisions = [approval("a", "ann"), approval("b", "bob")];
  assert.equal(ledgerWith().copyDecision(runWith(decisions)).id, "b");
  assert.equal(ledgerWith().copyDecision(runWith(decisions, [{ number: 0 }, { number: 1 }])), undefined);
});

test("notes and typed texts are in the history, but are neither in force nor undoable", () => {
  const ledger = ledgerWith(decision("n", { question: "note" }), decision("e", { question: "edit" }));
  assert.deepEqual(ids(ledger.history(runWith(), 0)), ["n", "e"]);
  assert.deepEqual(ledger.inForce(runWith(), 0), []);
  assert.deepEqual(ledger.undoable, []);
});

test("a decision counts once after the server has sent it back", () => {
  assert.deepEqual(ids(ledgerWith(decision("a")).all(runWith([decision("a")]))), ["a"]);
});

test("a refused decision is removed, if this tab made it", () => {
  const ledger = ledgerWith(decision("a"), decision("b"));
  assert.equal(ledger.remove(decision("elsewhere")), false);
  assert.equal(ledger.remove(decision("b")), true);
  assert.equal(ledger.answer(runWith(), 0, "verdict").id, "a");
  assert.deepEqual(ids(ledger.undoable), ["a"]);
});

test("earlier decisions go under this tab's, without those that it has made or undone", () => {
  const ledger = ledgerWith(decision("c"), undo("u", "b"));
  ledger.addEarlier([decision("a"), decision("b"), decision("c")]);
  assert.deepEqual(ids(ledger.undoable), ["a", "c"]);
});

test("a decision belongs to the item that the editor started from", () => {
  assert.deepEqual(refOf(decision("a", { round: 2 })), ["r", 2]);
  assert.deepEqual(refOf(decision("a", { round: 2, original: 0 })), ["r", 0]);
});
