/** Gives a run that stopped for want of evidence another source. */

import { call, explained } from "./api.js";
import { dialog, h } from "./dom.js";

/** @typedef {import("./screen.js").Screen} Screen */

/** @param {Screen} screen @param {View} view */
export function sourceDialog(screen, view) {
  const { desk } = screen;
  const scrap = desk.scrap("source");
  const text = h(
    "textarea",
    { rows: 10, dir: "auto", autofocus: true, "data-lines": "many", oninput: () => scrap.set(text.value) },
    scrap.get() ?? "",
  );
  const name = h("input", { maxlength: 200, autocomplete: "off" });
  const body = [
    h("p", { class: "typed" }, view.run.stop?.detail),
    h("label", {}, "The source's text", text),
    h("label", {}, "Its name, if it has one", name),
  ];
  dialog(screen.root, "Add a source", body, {
    label: "Add and resume",
    submit: async () => {
      try {
        await call("source", { sitting: desk.sitting, run: view.run.id, text: text.value, name: name.value });
      } catch (error) {
        return explained(error);
      }
      scrap.set(null);
      screen.say("Source added. The loop is running again.");
      await desk.reload();
    },
  });
}
