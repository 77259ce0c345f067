import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox } from "../../components/desk/assets/saving/outbox.js";
import { BrowserStorage } from "../../components/desk/assets/saving/storage.js";

const SESSION = { batch: "b", mode: "label", order: "", reviewer: "ann" };

/** Has its items as its own properties, as the browser's has. */
class FakeLocalStorage {
  getItem(key) {
    return this[key] ?? null;
  }
  setItem(key, value) {
    this[key] = value;
  }
  removeItem(key) {
    delete this[key];
  }
}

/** Stands in for the browser and the server. `server.answer` gives the response to what was sent. */
function setUp(t) {
  const server = { requests: [], answer: (sent) => ({ receipts: sent.map(() => ({})) }) };
  Object.assign(globalThis, { localStorage: new FakeLocalStorage(), addEventListener: () => {} });
  const interval = t.mock.method(globalThis, "setInterval", () => {});
  t.mock.method(globalThis, "fetch", async (_, { body }) => {
    const { sent } = JSON.parse(body);
    server.requests.push(sent);
    const answer = server.answer(sent);
    return answer instanceof Response ? answer : Response.json(answer);
  });
  const storage = new BrowserStorage("scope");
  const outbox = new Outbox(storage);
  const [retry] = interval.mock.calls[0].arguments;
  return { server, storage, outbox, retry };
}

const entry = (id, more, fields) => ({
  id,
  session: SESSION,
  decision: { id, question: "verdict", ...fields },
  ...more,
});
const ids = (entries) => entries.map(({ decision }) => decision?.id);

test("entries are sent in the order of adding, twenty at a time", async (t) => {
  const { server, outbox } = setUp(t);
  const added = Array.from({ length: 25 }, (_, at) => `d${at}`);
  added.forEach((id) => outbox.add(entry(id)));
  // A browser lists its keys in any order.
  globalThis.localStorage = Object.assign(
    new FakeLocalStorage(),
    Object.fromEntries(Object.entries(localStorage).reverse()),
  );
  await outbox.send();
  assert.deepEqual(server.requests.map(ids), [added.slice(0, 20), added.slice(20)]);
  assert.deepEqual(Object.keys(localStorage), []);
});

test("a report of a painted item keeps its place, and is not pending", async (t) => {
  const { server, outbox } = setUp(t);
  outbox.add({ id: "p", session: SESSION, painted: { run: "r" } });
  outbox.add(entry("a"));
  assert.deepEqual(ids(outbox.pending), ["a"]);
  await outbox.send();
  assert.deepEqual(server.requests[0][0], { session: SESSION, painted: { run: "r" } });
});

test("sending while a request is on its way sends nothing twice", async (t) => {
  const { server, outbox } = setUp(t);
  outbox.add(entry("a"));
  const first = outbox.send();
  outbox.add(entry("b"));
  await Promise.all([first, outbox.send()]);
  assert.deepEqual(server.requests.map(ids), [["a"], ["b"]]);
});

test("a refused decision is kept with its work until dismissed, and holds up no other", async (t) => {
  const { server, storage, outbox } = setUp(t);
  const reported = [];
  outbox.onChange = (refused) => reported.push(...refused);
  storage.set("work", "typed");
  outbox.add(entry("a", { autosave: "work" }));
  outbox.add(entry("b"));
  server.answer = () => ({ receipts: [{ refused: "Too late.", stale: true }, {}] });
  await outbox.send();
  assert.deepEqual(outbox.pending, []);
  assert.deepEqual(ids(reported), ["a"]);
  assert.deepEqual(
    outbox.refused.map(({ id, refused, stale }) => [id, refused, stale]),
    [["a", "Too late.", true]],
  );
  assert.equal(storage.get("work"), "typed");
  outbox.dismiss(outbox.refused[0]);
  assert.deepEqual(outbox.refused, []);
});

for (const [problem, answer, error, left] of [
  [
    "no connection",
    () => {
      throw new TypeError("fetch failed");
    },
    /cannot be reached/,
    ["a", "b"],
  ],
  ["a sign-out", () => Response.json({ error: "Sign in." }, { status: 401 }), /^Sign in\.$/, ["a", "b"]],
  ["a full disk", () => ({ receipts: [{}], failure: "Disk full." }), /^Disk full\.$/, ["b"]],
])
  test(`after ${problem}, what has no receipt waits and is sent again`, async (t) => {
    const { server, outbox, retry } = setUp(t);
    const working = server.answer;
    server.answer = answer;
    outbox.add(entry("a"));
    outbox.add(entry("b"));
    await outbox.send();
    assert.match(outbox.error, error);
    assert.deepEqual(ids(outbox.pending), left);
    server.answer = working;
    await retry();
    assert.deepEqual(server.requests.map(ids), [["a", "b"], left]);
    assert.deepEqual([outbox.error, outbox.pending, outbox.refused], [undefined, [], []]);
  });

test("a receipt clears its decision's autosave, unless work has gone on meanwhile", async (t) => {
  const { storage, outbox } = setUp(t);
  for (const key of ["done", "continued"]) {
    storage.set(key, "typed");
    outbox.add(entry(key, { autosave: key }));
  }
  const sending = outbox.send();
  outbox.keepAutosave("continued");
  await sending;
  assert.deepEqual([storage.get("done"), storage.get("continued")], [null, "typed"]);
});

test("a notice is withdrawn with its decision", async (t) => {
  const { server, storage, outbox } = setUp(t);
  const send = (added, receipt) => {
    server.answer = () => ({ receipts: [receipt] });
    outbox.add(added);
    return outbox.send();
  };
  await send(entry("a"), { notice: "No model." });
  await send(entry("b"), {});
  assert.equal(storage.get("notice"), "No model.");
  await send(entry("u", {}, { supersedes: "a" }), {});
  assert.equal(storage.get("notice"), null);
});

test("with sign-in, another person's decisions wait for them", async (t) => {
  const { server, outbox } = setUp(t);
  outbox.add(entry("theirs", { session: { ...SESSION, reviewer: "bob" } }));
  outbox.owner = "ann";
  outbox.add(entry("own"));
  await outbox.send();
  assert.deepEqual(server.requests.map(ids), [["own"]]);
  assert.deepEqual(outbox.others, ["bob"]);
});

test("a decision that the browser will not store is still sent", async (t) => {
  const { server, outbox } = setUp(t);
  t.mock.method(FakeLocalStorage.prototype, "setItem", () => {
    throw new Error("Quota exceeded");
  });
  outbox.add(entry("a"));
  await outbox.send();
  assert.deepEqual(server.requests.map(ids), [["a"]]);
  assert.deepEqual(outbox.pending, []);
});

/** Stores an entry as the first release did, and returns its decision. */
function storeOldEntry(prefix, id, more) {
  const decision = { id, run: "r", round: 0, reviewer: "ann", question: "verdict", action: "cant_judge" };
  const stored = { sitting: SESSION, decision, title: "A run", order: 1, ...more };
  localStorage.setItem(`redraft:scope:${prefix}:${id}`, JSON.stringify(stored));
  return decision;
}

test("an older version's entry is sent first, in the present form, and then cleared with its work", async (t) => {
  const { server, storage, outbox } = setUp(t);
  const decision = storeOldEntry("outbox", "old", { scrap: "scrap:work" });
  storage.set("scrap:work", "typed");
  outbox.owner = "ann";
  outbox.add(entry("new"));
  await outbox.send();
  assert.deepEqual(server.requests.map(ids), [["old", "new"]]);
  assert.deepEqual(server.requests[0][0], { session: SESSION, decision });
  assert.deepEqual(Object.keys(localStorage), []);
});

test("work that has gone on since an older version's entry is kept", async (t) => {
  const { storage, outbox } = setUp(t);
  storeOldEntry("outbox", "old", { scrap: "scrap:work" });
  storage.set("scrap:work", "typed");
  outbox.keepAutosave("scrap:work");
  await outbox.send();
  assert.deepEqual(Object.keys(localStorage), ["redraft:scope:scrap:work"]);
});

test("an older version's entry waits for its owner", (t) => {
  const { outbox } = setUp(t);
  storeOldEntry("outbox", "old");
  outbox.owner = "bob";
  assert.deepEqual([outbox.pending, outbox.others], [[], ["ann"]]);
});

test("an older version's refusal is shown, and can be dismissed", (t) => {
  const { outbox } = setUp(t);
  storeOldEntry("refused", "old", { refused: "No such run." });
  const [refusal] = outbox.refused;
  assert.deepEqual([refusal.session, refusal.refused], [SESSION, "No such run."]);
  outbox.dismiss(refusal);
  assert.deepEqual(Object.keys(localStorage), []);
});
