/** The desk's regions, and when each is drawn again. */

import { writeAddress } from "./address.js";
import { describeError } from "../saving/api.js";
import { drawBlindBar, blindCommands, drawBlindTexts } from "../modes/blind.js";
import { drawAnswers, drawNavigation, drawPublishing, drawTools } from "./buttons.js";
import { commonCommands } from "./commands.js";
import { drawCritique } from "../reading/critique.js";
import { afterPaint, fill, find, h, update } from "./dom.js";
import { describeClashes } from "../editing/conflict.js";
import { editCommands, drawStatus } from "../editing/changes.js";
import { drawFinalFindings } from "../editing/final_findings.js";
import { drawDeletionLink, drawProgress, drawRunBar, drawSessionBar } from "./header.js";
import { drawHistory } from "../saving/history.js";
import { markingCommands } from "../labelling/marks.js";
import { Note } from "../labelling/note.js";
import {
  drawAlerts,
  auditCommands,
  clearNoModelNotice,
  describeSaveState,
  drawPlaceholder,
} from "./notices.js";
import { Cursor } from "../reading/cursor.js";
import { drawEditTexts } from "../editing/columns.js";
import { drawRunDetails } from "../reading/run_details.js";
import { drawConfirmation, publishCommands, wordCommand } from "../editing/publish.js";
import { drawSources, drawTask } from "../reading/sources.js";
import { drawTexts } from "../reading/texts.js";
import { verdictCommands } from "../labelling/verdict.js";

/**
 * Creates a scrolling region. It takes the focus, so that it can be scrolled by keyboard.
 * @param {string} name @param {string} label
 */
const createPane = (name, label) => h("section", { class: `pane ${name}`, tabindex: 0, "aria-label": label });

export class Screen {
  regions = {
    session: h("div", { class: "row" }),
    progress: h("div", { class: "row progress" }),
    tools: h("div", { class: "row tools" }),
    saved: h("span", { class: "saved", "data-testid": "save-state" }),
    alerts: h("div", { role: "alert" }),
    run: h("div", { class: "bar run" }),
    task: h("div", { class: "task", tabindex: 0, role: "note", "aria-label": "Task" }),
    texts: createPane("texts", "Drafts"),
    status: h("section", { class: "edit-status", "aria-label": "State of the final text" }),
    sources: createPane("sources", "Sources"),
    side: createPane("side", "Critique"),
    finalFindings: h("div", { class: "stack final-findings" }),
    critique: h("div"),
    history: h("div", { class: "stack" }),
    runDetails: h("div", { class: "stack" }),
    placeholder: h("div", { class: "placeholder" }),
    answers: h("div", { class: "row answers" }),
    publishing: h("div", { class: "row answers" }),
    confirmation: h("div", { class: "row confirmation", role: "status", "data-testid": "confirmation" }),
    navigation: h("div", { class: "row" }),
    message: h("div", { class: "message", role: "status" }),
  };
  note = new Note(this);
  cursor = new Cursor(this);
  /**
   * The editor's latest decision on the copy.
   * @type {{decision: Decision, text: FinalText, at: number} | undefined}
   */
  confirmation;
  #couldRevise = false;

  /**
   * @param {HTMLElement} root @param {import("./desk.js").Desk} desk
   * @param {string[]} batches
   * @param {(session: ReviewSession, run?: string) => void} startSession
   * @param {() => void} rename
   */
  constructor(root, desk, batches, startSession, rename) {
    Object.assign(desk, { screen: this });
    this.root = root;
    this.desk = desk;
    this.batches = batches;
    this.startSession = startSession;
    this.rename = rename;
    const p = this.regions;
    // An adjudicator starts from what the others said.
    p.side.append(
      p.finalFindings,
      ...(desk.question === "adjudication" ? [p.history, p.critique] : [p.critique, p.history]),
      p.runDetails,
    );
    const reading = h(
      "div",
      { class: "reading" },
      p.task,
      h("div", { class: "panes" }, p.texts, p.sources),
      p.status,
    );
    this.item = h(
      "div",
      {
        class: "item",
        "data-testid": "item",
        onclick: (/** @type {Event} */ event) => this.cursor.click(event),
      },
      p.run,
      h("div", { class: "body" }, reading, p.side),
    );
    this.stage = h("div", { class: "stage" });
    const copyRow = desk.editing && h("div", { class: "row publishing" }, p.publishing, p.confirmation);
    const footer = h("div", { class: "bar footer" }, p.answers, this.note.element, p.navigation, copyRow);
    // A deliberate click elsewhere ends a note, though not the editing of the text.
    root.onpointerdown = (event) => {
      this.note.open &&= event.target === this.note.field;
    };
    fill(
      root,
      h("div", { class: "bar top" }, p.session, p.progress, p.message, p.tools, p.saved),
      p.alerts,
      this.stage,
      footer,
    );
    fill(p.session, drawSessionBar(this));
    this.commands = commonCommands(this);
    this.paint();
  }

  get inline() {
    return Boolean(this.desk.storage.get("inline"));
  }

  /** Whether the sources are shown. With no other version they take its place, unless they were put away. */
  get showsSources() {
    const { view, storage } = this.desk;
    return (
      Boolean(view?.run.task.sources.length) &&
      Boolean(storage.get(this.#sourcesKey)) === Boolean(view?.other)
    );
  }

  get #sourcesKey() {
    return this.desk.view?.other ? "sources" : "no-sources";
  }

  /** The field that is being written in, whether or not it has the focus. No key decides meanwhile. */
  get activeField() {
    if (this.note.open && this.desk.view) return this.note.field;
    return (this.desk.view?.copy?.state.typing && find(this.regions.texts, ".editor")) || undefined;
  }

  /** Whether drawing the item afresh, or another, would interrupt the person. */
  get busy() {
    return Boolean(this.activeField || this.root.querySelector("dialog[open]"));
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
      ...this.desk.disableForViewer(verdictCommands(this, view)),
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
    this.cursor.moveTo("change", index);
  }

  /** @param {number} version */
  async offer(version) {
    const { view } = this.desk;
    if (!view?.copy) return;
    view.change = undefined;
    try {
      const carried = await view.copy.offer(version);
      if (carried) this.say(`Your edits are kept in v${version}.`);
      if (carried) this.notify(describeClashes(carried, `v${version}'s`));
    } catch (error) {
      this.say(`Your edits could not be carried to v${version}. ${describeError(error)}`);
      this.paintCopy();
    }
  }

  /** @param {"inline" | "sources"} what */
  toggle(what) {
    const key = what === "sources" ? this.#sourcesKey : what;
    const { storage } = this.desk;
    storage.set(key, !storage.get(key));
    if (what === "inline") storage.set("sources", false);
    this.paint();
  }

  /** Draws everything again. @param {boolean} arrived Whether this is another item than before. */
  paint(arrived = false) {
    const {
      view,
      session,
      placeholder: { finished },
    } = this.desk;
    const p = this.regions;
    // Later, since the browser does much work for a new address.
    if (view || finished) afterPaint(() => this.desk.screen && writeAddress(session, view?.item.ref));
    const shown = view ? this.item : p.placeholder;
    if (this.stage.firstChild !== shown) this.stage.replaceChildren(shown);
    this.note.element.hidden = !view || this.desk.readOnly;
    this.commands = commonCommands(this);
    if (view) this.#paintItem(view, arrived);
    else fill(p.placeholder, drawPlaceholder(this));
    this.paintDecisions();
  }

  /** @param {View} view @param {boolean} arrived */
  #paintItem(view, arrived) {
    const p = this.regions;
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
    update(p.task, drawTask(view.run.task));
    p.task.hidden = !p.task.firstChild;
    fill(
      p.texts,
      blind ? drawBlindTexts(view) : view.copy ? drawEditTexts(this, view, view.copy) : drawTexts(this, view),
    );
    p.status.hidden = !view.copy;
    if (view.copy) fill(p.status, drawStatus(this, view.copy));
    p.sources.hidden = !this.showsSources;
    fill(p.sources, this.showsSources && drawSources(view));
    p.side.hidden = blind;
    if (blind) return;
    fill(p.critique, drawCritique(this, view));
    update(p.finalFindings, drawFinalFindings(this, view));
    fill(p.runDetails, drawRunDetails(view), drawDeletionLink(this, view));
    this.cursor.highlight(view);
    // After a reload the editor goes on typing, and those keys must not approve or discard.
    if (opening) find(p.texts, ".editor")?.focus();
  }

  /** Draws again what depends on the final text. The field that is being typed in stays as it is. */
  paintCopy() {
    const { view } = this.desk;
    if (!view?.copy) return;
    const typing = view.copy.state.typing && find(this.regions.texts, ".editor");
    if (!typing) fill(this.regions.texts, drawEditTexts(this, view, view.copy));
    fill(this.regions.status, drawStatus(this, view.copy));
    update(this.regions.finalFindings, drawFinalFindings(this, view));
    this.cursor.highlight(view);
    this.paintDecisions();
  }

  /** Draws again everything that a decision can change without changing the item. */
  paintDecisions() {
    const { view, blind } = this.desk;
    const p = this.regions;
    this.commands = commonCommands(this);
    fill(p.progress, drawProgress(this));
    update(p.tools, drawTools(this));
    update(p.navigation, drawNavigation(this));
    update(p.publishing, view?.copy && drawPublishing(this, view, view.copy));
    update(p.answers, view && drawAnswers(this, view));
    update(p.confirmation, drawConfirmation(this));
    this.paintSaveState();
    if (!view) return;
    if (blind) return update(p.run, drawBlindBar(this, view));
    const bar = p.run.firstChild;
    update(p.run, drawRunBar(this, view));
    update(p.history, drawHistory(this, view));
    if (view.run.rounds.length > 6 && p.run.firstChild !== bar)
      find(p.run, "[aria-current]")?.scrollIntoView({ inline: "center", block: "nearest" });
  }

  paintSaveState() {
    const { outbox, queue } = this.desk;
    if (queue.canRevise && !this.#couldRevise) clearNoModelNotice(this);
    this.#couldRevise = queue.canRevise;
    const { pending } = outbox;
    const { words, hint, decisions } = describeSaveState(this, pending);
    const { saved } = this.regions;
    if (saved.textContent !== words) saved.textContent = words;
    saved.title = hint ?? "";
    saved.dataset.pending = String(decisions);
    saved.classList.toggle("pass", !hint);
    update(this.regions.alerts, drawAlerts(this, pending));
  }

  /** Shows a message until it is dismissed. @param {string} [message] */
  notify(message) {
    if (message) this.desk.storage.set("notice", message);
    this.paintSaveState();
  }

  /** Shows a passing message in the top bar. @param {Child} message */
  say(message) {
    fill(this.regions.message, h("span", {}, message));
  }

  /** @param {string} text @param {string} done */
  async copyToClipboard(text, done) {
    try {
      await navigator.clipboard.writeText(text);
      this.say(done);
    } catch {
      this.say("The browser would not copy. Allow this site to use the clipboard.");
    }
  }
}
