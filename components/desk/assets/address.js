/** The page's address names the sitting and the item, so that a reload or a link comes back to them. */

/** @param {Partial<Sitting>} sitting @param {Ref} [ref] */
export function addressOf(sitting, ref) {
  // An address may be sent to a colleague, so it names the reviewer only if it came with that name.
  const named = new URLSearchParams(location.search).get("reviewer")?.trim() === sitting.reviewer;
  const fields = {
    ...sitting,
    ...(!named && { reviewer: "" }),
    ...(ref && { run: ref[0], round: String(ref[1]) }),
  };
  const query = new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
  return `${location.origin}${location.pathname}?${query}`;
}

/** @param {Fallbacks} fallbacks @param {import("./stash.js").Stash} stash */
export function readAddress(fallbacks, stash) {
  const query = new URLSearchParams(location.search);
  const lastBatch = fallbacks.batches.find((name) => name === stash.get("batch"));
  /** @type {Sitting} */
  const sitting = {
    batch: query.get("batch") || lastBatch || fallbacks.batches[0],
    mode: query.get("mode") || "label",
    order: query.get("order") ?? "",
    reviewer: fallbacks.reviewer,
  };
  const round = /^\d+$/.test(query.get("round") ?? "") ? Number(query.get("round")) : undefined;
  return { sitting, run: query.get("run") || undefined, round };
}

/** @param {Sitting} sitting @param {Ref} [ref] */
export function writeAddress(sitting, ref) {
  try {
    history.replaceState(history.state, "", addressOf(sitting, ref));
  } catch {
    // Safari throws when this is called often; the address then catches up at the next item.
  }
}
