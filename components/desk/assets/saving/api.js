/** Calls to the routes in web/desk_routes.py. */

const TIMEOUT_MS = 30_000;

/** The server answered, and said no. Any other error means that it could not be reached. */
export class Refusal extends Error {}
export class SignedOut extends Refusal {}

/**
 * Posts a request to a route, and returns its response.
 * @param {string} name @param {object} body @returns {Promise<any>}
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
 * @param {string} name @param {object} body
 */
export const callOnExit = (name, body) =>
  post(name, JSON.stringify(body), "application/json", TIMEOUT_MS, true).catch(() => {});

/** @param {string} name @param {File} file */
export const upload = (name, file) =>
  post(
    `${name}?${new URLSearchParams({ name: file.name })}`,
    file,
    "application/octet-stream",
    TIMEOUT_MS * 10,
  );

/**
 * @param {string} path
 * @param {BodyInit} body
 * @param {string} type
 * @param {number} patience
 * @returns {Promise<any>}
 */
async function post(path, body, type, patience, keepalive = false) {
  const response = await fetch(new URL(`../../${path}`, import.meta.url), {
    method: "POST",
    headers: { "Content-Type": type, "X-Redraft": "desk" },
    body,
    keepalive,
    signal: AbortSignal.timeout(patience),
  });
  const answer = await response.json();
  if (!response.ok) throw new (response.status === 401 ? SignedOut : Refusal)(answer.error);
  return answer;
}

/** @param {unknown} error */
export const describeError = (error) =>
  error instanceof Refusal ? error.message : "The server cannot be reached. Trying again…";
