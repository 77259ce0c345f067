/** Downloads the text on screen as a Word file. */

import { call, Refusal } from "./api.js";
import { dialog, h } from "./dom.js";

/** @typedef {import("./screen.js").Screen} Screen */
/** @typedef {import("./copy.js").Copy} Copy */

const DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const KINDS = {
  tracked: [
    "Tracked changes",
    "The original, with each change to accept or reject, and findings as comments.",
  ],
  clean: ["Clean", "The final text alone."],
};

/** @param {Screen} screen @param {View} view @param {Copy} copy */
export function wordDialog(screen, view, copy) {
  const { desk } = screen;
  const last = desk.stash.get("word") ?? "tracked";
  const choices = Object.entries(KINDS).map(([value, [label, detail]]) =>
    h(
      "label",
      { class: "choice" },
      h("input", { type: "radio", name: "kind", value, checked: value === last, autofocus: value === last }),
      h("span", {}, h("strong", {}, label), h("br"), h("span", { class: "faint" }, detail)),
    ),
  );
  const body = [
    h("fieldset", { "aria-label": "Kind of file" }, choices),
    h("p", { class: "faint" }, "Either holds the text as it is now. Downloading decides nothing."),
  ];
  dialog(screen.root, "Download for Word", body, {
    label: "Download",
    submit: async (form) => {
      desk.stash.set("word", form.get("kind"));
      try {
        // Marks that are still on their way decide which findings become comments.
        await desk.outbox.send();
        const { name, base64 } = await call("word", {
          sitting: desk.sitting,
          run: view.run.id,
          original: view.round.number,
          text: copy.text,
          tracked: form.get("kind") === "tracked",
        });
        save(name, base64);
        screen.say(`Downloaded ${name}.`);
      } catch (error) {
        return error instanceof Refusal ? error.message : "The server cannot be reached. Try again.";
      }
    },
  });
}

/** @param {string} name @param {string} base64 */
function save(name, base64) {
  const bytes = Uint8Array.from(atob(base64), (each) => each.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: DOCX }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
