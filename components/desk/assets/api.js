/** Calls to the routes in web/desk_routes.py. */

const PATIENCE = 30_000;

/** The server answered, and said no. Any other error means that it could not be reached. */
export class Refusal extends Error {}

/** @param {string} name @param {object} body @returns {Promise<any>} */
export async function call(name, body) {
  const response = await fetch(new URL(`../${name}`, import.meta.url), {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Redraft": "desk" },
    // Half of a pasted emoji cannot be stored, and would get the whole request refused.
    body: JSON.stringify(body, (_, value) =>
      typeof value === "string" ? value.replace(/\p{Cs}/gu, "\uFFFD") : value,
    ),
    signal: AbortSignal.timeout(PATIENCE),
  });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

/** @param {unknown} error */
export const explained = (error) =>
  error instanceof Refusal ? error.message : "The server cannot be reached. Trying again…";
