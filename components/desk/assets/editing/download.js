/** Downloads a final text as a Word file. */

import { Refusal, call } from "../saving/api.js";
import { h, openDialog } from "../shell/dom.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */

const DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const KINDS = {
  tracked: [
    "Tracked changes",
    "The first draft, with each change to accept or reject, and findings as comments.",
  ],
  clean: ["Clean", "The final text alone."],
};

/** @param {string} name @param {string} value @param {string[]} words @param {boolean} checked */
const drawChoice = (name, value, [label, detail], checked) =>
  h(
    "label",
    { class: "choice" },
    h("input", { type: "radio", name, value, checked, autofocus: checked && name === "kind" }),
    h("span", {}, h("strong", {}, label), h("br"), h("span", { class: "faint" }, detail)),
  );

/** @param {Screen} screen @param {FinalText[]} texts What it may be of, the likeliest first. */
export function openWordDialog(screen, texts) {
  const { desk } = screen;
  const last = desk.storage.get("word") ?? "tracked";
  const runs = texts.map(({ which, title }, at) => drawChoice("run", String(at), [which, title], !at));
  const body = [
    texts.length > 1 && h("fieldset", { "aria-label": "Run" }, runs),
    h(
      "fieldset",
      { "aria-label": "Kind of file" },
      Object.entries(KINDS).map(([value, words]) => drawChoice("kind", value, words, value === last)),
    ),
    h("p", { class: "faint" }, "Downloading decides nothing."),
  ];
  openDialog(
    screen.root,
    texts.length > 1 ? "Download for Word" : `Download “${texts[0].title}” for Word`,
    body,
    {
      label: "Download",
      submit: async (form) => {
        desk.storage.set("word", form.get("kind"));
        const { run, original, text, mended } = texts[Number(form.get("run"))];
        const tracked = form.get("kind") === "tracked";
        try {
          // Marks that are still on their way decide which findings become comments.
          await desk.outbox.send();
          const { name, base64 } = await call("word", {
            session: desk.session,
            run,
            original,
            text,
            mended,
            tracked,
          });
          download(name, base64);
          screen.say(`Downloaded ${name}.`);
        } catch (error) {
          return error instanceof Refusal ? error.message : "The server cannot be reached. Try again.";
        }
      },
    },
  );
}

/** @param {string} name @param {string} base64 */
function download(name, base64) {
  const bytes = Uint8Array.from(atob(base64), (each) => each.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: DOCX }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
