/** Keeps the session and the item in the page's address, so that a reload or a link comes back to them. */

/**
 * Returns the link to a session, or to one item in it.
 * @param {Partial<Session>} session @param {Ref} [ref]
 */
export function addressOf(session, ref) {
  // An address may be sent to a colleague, so it names the reviewer only if it came with that name.
  const named = new URLSearchParams(location.search).get("reviewer")?.trim() === session.reviewer;
  const fields = {
    ...session,
    ...(!named && { reviewer: "" }),
    ...(ref && { run: ref[0], round: String(ref[1]) }),
  };
  const query = new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
  return `${location.origin}${location.pathname}?${query}`;
}

/**
 * Returns the session, run and round that the address names.
 * @param {PageData} page @param {import("../saving/storage.js").BrowserStorage} storage
 */
export function readAddress(page, storage) {
  const query = new URLSearchParams(location.search);
  const lastBatch = page.batches.find((name) => name === storage.get("batch"));
  const session = /** @type {Session} */ ({
    batch: query.get("batch") || lastBatch || page.batches[0],
    mode: query.get("mode") || "label",
    order: query.get("order") ?? "",
    reviewer: page.reviewer,
  });
  const round = /^\d+$/.test(query.get("round") ?? "") ? Number(query.get("round")) : undefined;
  return { session, run: query.get("run") || undefined, round };
}

/** @param {Session} session @param {Ref} [ref] */
export function writeAddress(session, ref) {
  try {
    history.replaceState(history.state, "", addressOf(session, ref));
  } catch {
    // Safari throws when this is called often; the address then catches up at the next item.
  }
}
