/** Keeps a double click or a bounced key from deciding twice. */

/** How soon a second event counts as a bounce. Four deliberate answers a second are 250 ms apart. */
const BOUNCE_MS = { keydown: 200, click: 240 };

/** Returns a function that says whether an event is the second half of a double click or of a bounced key. */
export function createBounceTest() {
  let latest = { name: "", type: "", time: 0 };
  return (
    /** @type {Command} */ { decides, key, label },
    /** @type {UIEvent} */ { type, timeStamp: time, detail },
  ) => {
    if (!decides) return false;
    const soon =
      type === latest.type && time - latest.time < BOUNCE_MS[type === "click" ? "click" : "keydown"];
    // The next item may have another button in the same place.
    if (type === "click" ? soon || detail === 2 : soon && latest.name === (key || label)) return true;
    latest = { name: key || label, type, time };
    return false;
  };
}

/** The one test that keys and buttons share. */
export const isBounce = createBounceTest();
