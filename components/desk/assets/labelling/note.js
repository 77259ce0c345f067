/** The note that goes with the next decision. It is kept as it is typed, so a reload loses nothing. */

import { h, isEnter, kbd } from "../shell/dom.js";
import { recordVerdict } from "./verdict.js";

export class Note {
  /** Whether it is being written, even if something other than the person has taken its focus. */
  open = false;

  /** @param {import("../shell/screen.js").Screen} screen */
  constructor(screen) {
    this.screen = screen;
    this.field = h("textarea", {
      rows: 1,
      maxlength: 20_000,
      dir: "auto",
      placeholder: "Add a note",
      "aria-label": "Note",
      oninput: () => this.set(this.field.value),
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.#handleKey(event),
      onfocus: () => (this.open = true),
    });
    this.element = h("label", { class: "note" }, kbd("t"), this.field);
  }

  get value() {
    return this.field.value;
  }

  /** Whether it exists only in this browser. */
  get unsaved() {
    const { view, ledger } = this.screen.desk;
    if (!view || !this.value.trim()) return false;
    return !ledger
      .all(view.run)
      .some(({ reviewer, note }) => reviewer === ledger.reviewer && note === this.value);
  }

  /** @param {string} text */
  set(text) {
    if (this.field.value !== text) this.field.value = text;
    this.screen.desk.autosave("note").set(text);
    this.screen.paintSaveState();
  }

  /** Shows the note that this browser holds for the item. */
  restore() {
    this.close();
    this.field.value = this.screen.desk.autosave("note").get() ?? "";
  }

  /** Empties the field, and returns its text for a decision. */
  take() {
    const text = this.value.trim() ? this.value : undefined;
    this.set("");
    this.close();
    return text;
  }

  focus() {
    this.field.focus();
  }

  close() {
    this.open = false;
    this.field.blur();
  }

  /**
   * Stores it on its own.
   * It stays in the field, to go with the next answer too. A blind note can only do that.
   */
  save() {
    const { desk } = this.screen;
    if (!this.unsaved || desk.blind) return;
    desk.record({ question: "note", action: "note", note: this.value });
    this.screen.paintDecisions();
  }

  /** Hands the keys back on Esc or Enter. Enter also saves the note. @param {KeyboardEvent} event */
  #handleKey(event) {
    if (event.key === "Tab") this.open = false;
    if (event.key !== "Escape" && !isEnter(event)) return;
    event.preventDefault();
    this.close();
    const { desk } = this.screen;
    const { view, ledger, blind, question } = desk;
    if (!view || blind || event.key === "Escape" || !this.value.trim()) return;
    const copy = view.copy && !view.copy.conflict ? ledger.copyDecision(view.run) : undefined;
    const verdict = ledger.answer(view.run, view.round.number, question);
    // Sent back again, the run would be revised twice.
    if (copy?.reviewer === ledger.reviewer && copy.action !== "send_back") {
      const { round, original, action, text, waiver, mended, id } = copy;
      const same = { question: "copy", round, original, action, text, waiver, mended };
      view.copy?.noteDecision(desk.record({ ...same, supersedes: id, note: this.take() }));
      this.screen.paintDecisions();
    } else if (verdict && !copy) {
      const { action, score, scores, severity } = verdict;
      // An answer to an earlier assessment of the draft may not fit this one.
      const own = verdict.round === view.round.number || action === "cant_judge" ? action : "label";
      recordVerdict(this.screen, view, { action: own, verdict: verdict.verdict, score, scores, severity });
    } else this.save();
  }
}
