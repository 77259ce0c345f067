/** Gives a run that stopped for want of evidence another source. */

import { Refusal, call, describeError, readDocument } from "../saving/api.js";
import { h, openDialog } from "../shell/dom.js";

/** @typedef {import("../shell/screen.js").Screen} Screen */

const KINDS = ".docx,.pdf,.html,.htm,.mhtml,.xlsx,.xlsm,.csv,.tsv,.json,.jsonl,.md,.markdown,.txt";

/** @param {Screen} screen @param {View} view */
export function openSourceDialog(screen, view) {
  const { desk } = screen;
  const autosave = desk.autosave("source");
  const text = h(
    "textarea",
    { rows: 10, dir: "auto", autofocus: true, "data-lines": "many", oninput: () => autosave.set(text.value) },
    autosave.get() ?? "",
  );
  const name = h("input", { maxlength: 200, autocomplete: "off" });
  const file = h("input", { type: "file", accept: KINDS, onchange: read });
  const encoding = h("input", {
    placeholder: "Detect it, or type one such as windows-1252",
    autocomplete: "off",
  });
  const status = h("p", { class: "faint", role: "status" });
  let reading = false;
  /** @type {SourceText | undefined} */
  let lastRead;

  async function read() {
    const [chosen] = file.files ?? [];
    if (!chosen) return;
    reading = true;
    status.className = "faint";
    status.textContent = `Reading ${chosen.name}…`;
    try {
      lastRead = await readDocument(chosen, encoding.value.trim());
      const { text: found, note } = lastRead;
      // What was already typed stays.
      text.value = [text.value.trimEnd(), found].filter(Boolean).join("\n\n");
      name.value ||= chosen.name.slice(0, 200);
      autosave.set(text.value);
      status.textContent = note ?? `Read ${chosen.name}. Look its text over before you add it.`;
    } catch (error) {
      status.className = "error-message";
      status.textContent =
        error instanceof Refusal ? error.message : "The server cannot be reached. Choose the file again.";
    }
    reading = false;
    file.value = "";
  }

  const body = [
    h("p", { class: "typed" }, view.run.stop?.detail),
    h("label", {}, "The source's text", text),
    h("label", {}, "Or read it from a file: Word, PDF, web page, Excel, CSV, JSON or text", file),
    h("label", {}, "A text file's encoding", encoding),
    status,
    h("label", {}, "Its name, if it has one", name),
  ];
  openDialog(screen.root, "Add a source", body, {
    label: "Add and resume",
    submit: async () => {
      if (reading) return "The file is still being read.";
      try {
        // Once the text is edited, its pages no longer start where they did.
        const places = lastRead?.text === text.value ? lastRead.places : [];
        await call("source", {
          session: desk.session,
          run: view.run.id,
          text: text.value,
          name: name.value,
          places,
        });
      } catch (error) {
        return describeError(error);
      }
      autosave.set(null);
      screen.say("Source added. The loop is running again.");
      await desk.reload();
    },
  });
}
