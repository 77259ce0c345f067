/** Calls to the routes in web/desk_routes.py. */

const TIMEOUT_MS = 30_000;

/** The server answered, and said no. Any other error means that it could not be reached. */
export class Refusal extends Error {}
export class SignedOut extends Refusal {}

/**
 * Posts a request to a route, and returns its response.
 * @template {keyof Routes} Name
 * @param {Name} name @param {Routes[Name]["request"]} body @returns {Promise<Routes[Name]["response"]>}
 */
export function call(name, body) {
  // Half of a pasted emoji cannot be stored, and would get the whole request refused.
  const json = JSON.stringify(body, (_, value) =>
    typeof value === "string" ? value.replace(/\p{Cs}/gu, "\uFFFD") : value,
  );
  return post(name, json, "application/json", TIMEOUT_MS);
}

/**
 * Makes a call that outlives the page, and whose answer nobody waits for.
 * @template {keyof Routes} Name
 * @param {Name} name @param {Routes[Name]["request"]} body
 */
export const callOnExit = (name, body) =>
  post(name, JSON.stringify(body), "application/json", TIMEOUT_MS, true).catch(() => {});

/** Has the server read a document, and returns its text. @param {File} file @param {string} encoding @returns {Promise<SourceText>} */
export const readDocument = (file, encoding) =>
  post(
    `document?${new URLSearchParams({ name: file.name, encoding })}`,
    file,
    "application/octet-stream",
    TIMEOUT_MS * 10,
  );

/**
 * @param {string} path
 * @param {BodyInit} body
 * @param {string} type
 * @param {number} timeout
 * @returns {Promise<any>}
 */
async function post(path, body, type, timeout, keepalive = false) {
  const response = await fetch(new URL(`../../${path}`, import.meta.url), {
    method: "POST",
    headers: { "Content-Type": type, "X-Redraft": "desk" },
    body,
    keepalive,
    signal: AbortSignal.timeout(timeout),
  });
  const answer = await response.json();
  if (!response.ok) throw new (response.status === 401 ? SignedOut : Refusal)(answer.error);
  return answer;
}

/** @param {unknown} error */
export const describeError = (error) =>
  error instanceof Refusal ? error.message : "The server cannot be reached. Trying again…";
