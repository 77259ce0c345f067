/** The desk's regions, and when each is drawn again. */

import { writeAddress } from "./address.js";
import { explained } from "../saving/api.js";
import { blindBar, blindCommands, blindTexts } from "../modes/blind.js";
import { answers, moves, publishing, tools } from "./buttons.js";
import { commonCommands } from "./commands.js";
import { critique } from "../reading/critique.js";
import { afterPaint, fill, find, h, update } from "./dom.js";
import { clashes } from "../editing/conflict.js";
import { editCommands, standing } from "../editing/changes.js";
import { finalFindings } from "../editing/final_findings.js";
import { deletionLink, progress, runBar, sessionBar } from "./header.js";
import { history } from "../saving/history.js";
import { markingCommands } from "../labelling/marks.js";
import { Note } from "../labelling/note.js";
import { alerts, auditCommands, forgetNoModel, saveState, vacancy } from "./notices.js";
import { Pointer } from "../reading/cursor.js";
import { proofTexts } from "../editing/columns.js";
import { provenance } from "../reading/run_details.js";
import { confirmation, publishCommands, wordCommand } from "../editing/publish.js";
import { sources, taskLine } from "../reading/sources.js";
import { texts } from "../reading/texts.js";
import { verdictCommands } from "../labelling/verdict.js";

/** A scrolling region takes the focus, so that it can be scrolled by keyboard. @param {string} name @param {string} label */
const pane = (name, label) => h("section", { class: `pane ${name}`, tabindex: 0, "aria-label": label });

export class Screen {
  parts = {
    session: h("div", { class: "row" }),
    progress: h("div", { class: "row progress" }),
    tools: h("div", { class: "row tools" }),
    saved: h("span", { class: "saved", "data-testid": "save-state" }),
    alerts: h("div", { role: "alert" }),
    run: h("div", { class: "bar run" }),
    task: h("div", { class: "task", tabindex: 0, role: "note", "aria-label": "Task" }),
    texts: pane("texts", "Drafts"),
    standing: h("section", { class: "standing", "aria-label": "State of the final text" }),
    sources: pane("sources", "Sources"),
    side: pane("side", "Critique"),
    final: h("div", { class: "stack final-findings" }),
    critique: h("div"),
    history: h("div", { class: "stack" }),
    provenance: h("div", { class: "stack" }),
    vacancy: h("div", { class: "vacancy" }),
    answers: h("div", { class: "row answers" }),
    publishing: h("div", { class: "row answers" }),
    confirmation: h("div", { class: "row confirmation", role: "status", "data-testid": "confirmation" }),
    moves: h("div", { class: "row" }),
    said: h("div", { class: "said", role: "status" }),
  };
  note = new Note(this);
  pointer = new Pointer(this);
  /** The editor's latest decision on the copy. @type {{decision: Decision, text: FinalText, at: number} | undefined} */
  confirmation;
  #couldRevise = false;

  /**
   * @param {HTMLElement} root @param {import("./desk.js").Desk} desk
   * @param {string[]} batches @param {(session: ReviewSession, run?: string) => void} startSession @param {() => void} rename
   */
  constructor(root, desk, batches, startSession, rename) {
    Object.assign(desk, { screen: this });
    this.root = root;
    this.desk = desk;
    this.batches = batches;
    this.startSession = startSession;
    this.rename = rename;
    const p = this.parts;
    // An adjudicator starts from what the others said.
    p.side.append(
      p.final,
      ...(desk.question === "adjudication" ? [p.history, p.critique] : [p.critique, p.history]),
      p.provenance,
    );
    const reading = h(
      "div",
      { class: "reading" },
      p.task,
      h("div", { class: "panes" }, p.texts, p.sources),
      p.standing,
    );
    this.item = h(
      "div",
      {
        class: "item",
        "data-testid": "item",
        onclick: (/** @type {Event} */ event) => this.pointer.click(event),
      },
      p.run,
      h("div", { class: "body" }, reading, p.side),
    );
    this.stage = h("div", { class: "stage" });
    const copyRow = desk.editing && h("div", { class: "row publishing" }, p.publishing, p.confirmation);
    const footer = h("div", { class: "bar footer" }, p.answers, this.note.element, p.moves, copyRow);
    // A deliberate click elsewhere ends a note, though not the editing of the text.
    root.onpointerdown = (event) => {
      this.note.open &&= event.target === this.note.field;
    };
    fill(
      root,
      h("div", { class: "bar top" }, p.session, p.progress, p.said, p.tools, p.saved),
      p.alerts,
      this.stage,
      footer,
    );
    fill(p.session, sessionBar(this));
    this.commands = commonCommands(this);
    this.paint();
  }

  get inline() {
    return Boolean(this.desk.stash.get("inline"));
  }

  /** With no other version to show, the sources take its place unless they were put away. */
  get showsSources() {
    const { view, stash } = this.desk;
    return (
      Boolean(view?.run.task.sources.length) && Boolean(stash.get(this.#sourcesKey)) === Boolean(view?.other)
    );
  }

  get #sourcesKey() {
    return this.desk.view?.other ? "sources" : "no-sources";
  }

  /** The field that is being written in, whether or not it has the focus. No key decides meanwhile. */
  get writing() {
    if (this.note.open && this.desk.view) return this.note.field;
    return (this.desk.view?.copy?.state.typing && find(this.parts.texts, ".editor")) || undefined;
  }

  /** Whether drawing the item afresh, or another, would interrupt the person. */
  get busy() {
    return Boolean(this.writing || this.root.querySelector("dialog[open]"));
  }

  stopWriting() {
    if (this.note.open) this.note.close();
    else this.editCommands?.done?.run();
  }

  /** @returns {Command[]} */
  allCommands() {
    const { view, blind } = this.desk;
    if (!view) return [...auditCommands(this), wordCommand(this), ...Object.values(this.commands)];
    if (blind) return [...blindCommands(this, view), ...Object.values(this.commands)];
    return [
      ...(view.copy ? publishCommands(this, view, view.copy) : []),
      ...Object.values(this.editCommands ?? {}),
      ...this.desk.changing(verdictCommands(this, view)),
      ...markingCommands(this, view),
      ...Object.values(this.commands),
    ];
  }

  get editCommands() {
    const { view } = this.desk;
    return view?.copy && editCommands(this, view, view.copy);
  }

  /** @param {number} index */
  toggleChange(index) {
    if (this.desk.readOnly) return;
    this.desk.view?.copy?.toggle(index);
    this.paintCopy();
    this.pointer.point("change", index);
  }

  /** @param {number} version */
  async offer(version) {
    const { view } = this.desk;
    if (!view?.copy) return;
    view.change = undefined;
    try {
      const carried = await view.copy.offer(version);
      if (carried) this.say(`Your edits are kept in v${version}.`);
      if (carried) this.notify(clashes(carried, `v${version}'s`));
    } catch (error) {
      this.say(`Your edits could not be carried to v${version}. ${explained(error)}`);
      this.paintCopy();
    }
  }

  /** @param {"inline" | "sources"} what */
  toggle(what) {
    const key = what === "sources" ? this.#sourcesKey : what;
    const { stash } = this.desk;
    stash.set(key, !stash.get(key));
    if (what === "inline") stash.set("sources", false);
    this.paint();
  }

  /** @param {boolean} arrived Whether this is another item than before. */
  paint(arrived = false) {
    const {
      view,
      session,
      vacancy: { finished },
    } = this.desk;
    const p = this.parts;
    // Later, since the browser does much work for a new address.
    if (view || finished) afterPaint(() => this.desk.screen && writeAddress(session, view?.item.ref));
    const shown = view ? this.item : p.vacancy;
    if (this.stage.firstChild !== shown) this.stage.replaceChildren(shown);
    this.note.element.hidden = !view || this.desk.readOnly;
    this.commands = commonCommands(this);
    if (view) this.#paintItem(view, arrived);
    else fill(p.vacancy, vacancy(this));
    this.paintDecisions();
  }

  /** @param {View} view @param {boolean} arrived */
  #paintItem(view, arrived) {
    const p = this.parts;
    const opening = !p.texts.firstChild;
    if (arrived) {
      // Before the content changes, while setting this needs no layout.
      for (const each of [p.task, p.texts, p.sources, p.side]) each.scrollTop = 0;
      this.note.restore();
    }
    const { blind } = this.desk;
    Object.assign(
      this.item.dataset,
      blind ? { token: view.run.id } : { run: view.run.id, round: view.round.number },
    );
    update(p.task, taskLine(view.run.task));
    p.task.hidden = !p.task.firstChild;
    fill(
      p.texts,
      blind ? blindTexts(view) : view.copy ? proofTexts(this, view, view.copy) : texts(this, view),
    );
    p.standing.hidden = !view.copy;
    if (view.copy) fill(p.standing, standing(this, view.copy));
    p.sources.hidden = !this.showsSources;
    fill(p.sources, this.showsSources && sources(view));
    p.side.hidden = blind;
    if (blind) return;
    fill(p.critique, critique(this, view));
    update(p.final, finalFindings(this, view));
    fill(p.provenance, provenance(view), deletionLink(this, view));
    this.pointer.show(view);
    // After a reload the editor goes on typing, and those keys must not approve or discard.
    if (opening) find(p.texts, ".editor")?.focus();
  }

  /** What depends on the final text. The field that is being typed in stays as it is. */
  paintCopy() {
    const { view } = this.desk;
    if (!view?.copy) return;
    const typing = view.copy.state.typing && find(this.parts.texts, ".editor");
    if (!typing) fill(this.parts.texts, proofTexts(this, view, view.copy));
    fill(this.parts.standing, standing(this, view.copy));
    update(this.parts.final, finalFindings(this, view));
    this.pointer.show(view);
    this.paintDecisions();
  }

  /** Everything that a decision can change without changing the item. */
  paintDecisions() {
    const { view, blind } = this.desk;
    const p = this.parts;
    this.commands = commonCommands(this);
    fill(p.progress, progress(this));
    update(p.tools, tools(this));
    update(p.moves, moves(this));
    update(p.publishing, view?.copy && publishing(this, view, view.copy));
    update(p.answers, view && answers(this, view));
    update(p.confirmation, confirmation(this));
    this.paintSaveState();
    if (!view) return;
    if (blind) return update(p.run, blindBar(this, view));
    const bar = p.run.firstChild;
    update(p.run, runBar(this, view));
    update(p.history, history(this, view));
    if (view.run.rounds.length > 6 && p.run.firstChild !== bar)
      find(p.run, "[aria-current]")?.scrollIntoView({ inline: "center", block: "nearest" });
  }

  paintSaveState() {
    const { outbox, queue } = this.desk;
    if (queue.canRevise && !this.#couldRevise) forgetNoModel(this);
    this.#couldRevise = queue.canRevise;
    const { pending } = outbox;
    const { words, hint, decisions } = saveState(this, pending);
    const { saved } = this.parts;
    if (saved.textContent !== words) saved.textContent = words;
    saved.title = hint ?? "";
    saved.dataset.pending = String(decisions);
    saved.classList.toggle("pass", !hint);
    update(this.parts.alerts, alerts(this, pending));
  }

  /** Shows a message until it is dismissed. @param {string} [message] */
  notify(message) {
    if (message) this.desk.stash.set("notice", message);
    this.paintSaveState();
  }

  /** @param {Child} message */
  say(message) {
    fill(this.parts.said, h("span", {}, message));
  }

  /** @param {string} text @param {string} done */
  async copy(text, done) {
    try {
      await navigator.clipboard.writeText(text);
      this.say(done);
    } catch {
      this.say("The browser would not copy. Allow this site to use the clipboard.");
    }
  }
}
