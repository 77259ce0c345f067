/** The note that goes with the next decision. It is kept as it is typed, so a reload loses nothing. */

import { h, isEnter, kbd } from "./dom.js";
import { answer } from "./verdict.js";

export class Note {
  /** @param {import("./screen.js").Screen} screen */
  constructor(screen) {
    this.screen = screen;
    this.field = h("textarea", {
      rows: 1,
      maxlength: 20_000,
      dir: "auto",
      placeholder: "Add a note",
      "aria-label": "Note",
    });
    this.field.addEventListener("input", () => this.set(this.field.value));
    this.field.addEventListener("keydown", (event) => this.#key(event));
    this.element = h("label", { class: "note" }, kbd("t"), this.field);
  }

  get value() {
    return this.field.value;
  }

  /** @param {string} text */
  set(text) {
    if (this.field.value !== text) this.field.value = text;
    this.screen.desk.scrap("note").set(text);
  }

  restore() {
    this.field.value = this.screen.desk.scrap("note").get() ?? "";
  }

  take() {
    const text = this.value.trim() ? this.value : undefined;
    this.set("");
    this.field.blur();
    return text;
  }

  focus() {
    this.field.focus();
  }

  /** Enter hands the keys back; on a draft that is already decided, it saves the note with that answer. @param {KeyboardEvent} event */
  #key(event) {
    if (event.key !== "Escape" && !isEnter(event)) return;
    event.preventDefault();
    this.field.blur();
    const { view, ledger, blind, question } = this.screen.desk;
    const standing = view && !blind && ledger.answer(view.run, view.round.number, question);
    if (!standing || event.key === "Escape" || !this.value.trim()) return;
    const { action, verdict, score, scores, severity } = standing;
    answer(this.screen, view, { action, verdict, score, scores, severity });
  }
}
