/** What a verdict and a ruling rest on: outside checks, claims, votes, repeated scores and a judge's picks. */

import { h } from "../shell/dom.js";
import { excerpt } from "./sources.js";
import { GLYPHS, VERDICTS, counted, scored } from "../shell/wording.js";

/** @type {Record<Claim["verdict"], [Verdict | undefined, string]>} */
const CLAIMS = {
  supported: ["pass", "Supported"],
  unsupported: ["fail", "Unsupported"],
  unknown: ["unknown", "Unsettled"],
  no_claim: [undefined, "Nothing to verify"],
};

/** @param {Task} task @param {Assessment} assessment */
export function workings(task, { outside, claims, votes, scores }) {
  return [
    outside.map(outsideRun),
    claims.length > 0 && claimList(task, claims),
    votes.length > 0 && listing("votes", "The panel's votes", votes.map(vote)),
    scores.length > 1 && noise(scores),
  ];
}

/** @param {Round} round */
export function picks({ picks: both, number, parent }) {
  const names = { old: `v${parent}`, new: `v${number}`, tie: "a tie", unknown: "no usable answer" };
  const rows = both.map(({ first, winner, note, raw_reply: raw }) =>
    h(
      "li",
      {},
      h("p", {}, `With ${names[first]} first: `, h("b", {}, names[winner])),
      note && h("p", { class: "typed faint" }, note),
      unusable(raw),
    ),
  );
  return rows.length > 0 && listing("picks", "The judge's picks", rows);
}

/** For the run's particulars. @param {Setup} setup */
export function methods({ gate, quorum, outside_checks: outside }) {
  const commands = Object.entries(outside).map(([name, hash]) => `${name} check ${hash.slice(0, 8)}`);
  return [gate, quorum && `panel quorum ${quorum}`, ...commands].filter(Boolean).join("\n");
}

/** @param {OutsideRun} run */
function outsideRun({ name, exit_code: code, output, seconds }) {
  const outcome = code === 0 ? "passed" : code === undefined ? "out of time" : `exit status ${code}`;
  return h(
    "details",
    { class: "workings", "data-testid": "outside" },
    h("summary", {}, `${name} check: ${outcome}, ${seconds.toFixed(1)} s`),
    output ? h("pre", { tabindex: 0 }, output) : h("p", { class: "faint" }, "It printed nothing."),
  );
}

/** @param {Task} task @param {Claim[]} claims */
function claimList(task, claims) {
  const stated = claims.filter((claim) => claim.verdict !== "no_claim");
  const supported = stated.filter((claim) => claim.verdict === "supported");
  const rows = h("ul", {});
  // Passages are long and many, so they are cut out only for someone who looks.
  const ontoggle = () => rows.childElementCount || rows.append(...claims.map((each) => claim(task, each)));
  return h(
    "details",
    { class: "workings", "data-testid": "claims", ontoggle },
    h("summary", {}, `${supported.length} of ${counted(stated.length, "claim")} supported`),
    rows,
  );
}

/** @param {Task} task @param {Claim} claim */
function claim(task, { text, verdict, passage, note }) {
  const [tone, label] = CLAIMS[verdict];
  return h(
    "li",
    {},
    h("div", { class: "row" }, glyph(tone, label), h("p", { class: "typed" }, text)),
    h("p", { class: "typed faint" }, `${label}. `, note),
    passage &&
      task.sources[passage.source - 1] &&
      h("details", {}, h("summary", {}, "What the verifier read"), excerpt(task, passage)),
  );
}

/** @param {Vote} vote */
function vote({ critic, model, verdict, score, critique, error, raw_reply: raw }) {
  return h(
    "li",
    {},
    h(
      "div",
      { class: "row" },
      glyph(verdict, VERDICTS[verdict]),
      h("span", { class: "name" }, h("b", {}, critic), h("span", { class: "faint" }, ` ${model}`)),
      h("span", { class: "faint" }, score === undefined ? "–" : scored(score)),
    ),
    h("p", { class: `typed ${error ? "warn" : "faint"}` }, error ?? critique),
    unusable(raw),
  );
}

/** @param {number[]} scores */
function noise(scores) {
  const mean = scores.reduce((sum, score) => sum + score) / scores.length;
  const squares = scores.reduce((sum, score) => sum + (score - mean) ** 2, 0);
  const deviation = scored(Math.sqrt(squares / (scores.length - 1)));
  return h(
    "div",
    { "data-testid": "noise" },
    h("h3", {}, `Scored ${scores.length} times`),
    h(
      "p",
      {},
      scores.map(scored).join(", "),
      h("span", { class: "faint" }, ` (standard deviation ${deviation})`),
    ),
  );
}

/** @param {string} id @param {string} title @param {Child} rows */
const listing = (id, title, rows) =>
  h("div", { class: "workings", "data-testid": id }, h("h3", {}, title), h("ul", {}, rows));

/** @param {Verdict | undefined} verdict @param {string} label */
const glyph = (verdict, label) =>
  h(
    "span",
    { class: `glyph ${verdict ?? "faint"}`, role: "img", "aria-label": label, title: label },
    verdict ? GLYPHS[verdict] : "–",
  );

/** @param {string | undefined} raw */
const unusable = (raw) =>
  raw &&
  h("details", {}, h("summary", {}, "The reply that could not be used"), h("p", { class: "typed" }, raw));
