/** The desk's regions, and when each is drawn again. The mode says what is drawn in them. */

import { Note } from "../labelling/note.js";
import { Cursor } from "../reading/cursor.js";
import { drawTags } from "../labelling/tags.js";
import { drawConversation } from "../reading/conversation.js";
import { drawSources, drawTask } from "../reading/sources.js";
import { clearNoModelNotice, describeSaveState, drawAlerts } from "../saving/status.js";
import { writeAddress } from "./address.js";
import { drawNavigation, drawProgress, drawSessionBar, drawTools } from "./toolbars.js";
import { commonCommands } from "./commands.js";
import { afterPaint, fill, find, h, update } from "./dom.js";
import { auditCommands, drawPlaceholder } from "./placeholder.js";

/**
 * Creates a scrolling region. It takes the focus, so that it can be scrolled by keyboard.
 * @param {string} name @param {string} label
 */
const createPane = (name, label) => h("section", { class: `pane ${name}`, tabindex: 0, "aria-label": label });

/**
 * The regions that are drawn afresh every time. The others stay while they would look the same: see `update`.
 * @type {ItemRegion[]}
 */
const ALWAYS_REPLACED = ["texts", "status", "critique", "runDetails"];

export class Screen {
  regions = {
    session: h("div", { class: "row" }),
    progress: h("div", { class: "row progress" }),
    tools: h("div", { class: "row tools" }),
    saved: h("span", { class: "saved", "data-testid": "save-state" }),
    alerts: h("div", { role: "alert" }),
    run: h("div", { class: "bar run" }),
    task: h("div", { class: "task", tabindex: 0, role: "note", "aria-label": "Task" }),
    conversation: createPane("conversation", "Conversation"),
    texts: createPane("texts", "Drafts"),
    status: h("section", { class: "edit-status", "aria-label": "State of the final text" }),
    sources: createPane("sources", "Sources"),
    side: createPane("side", "Critique"),
    finalFindings: h("div", { class: "stack final-findings" }),
    critique: h("div"),
    comments: h("div", { class: "stack" }),
    history: h("div", { class: "stack" }),
    runDetails: h("div", { class: "stack" }),
    placeholder: h("div", { class: "placeholder" }),
    answers: h("div", { class: "row answers" }),
    tags: h("div", { class: "row" }),
    instructions: h("div", {
      class: "instructions",
      tabindex: 0,
      role: "note",
      "aria-label": "Instructions",
    }),
    publishing: h("div", { class: "row answers" }),
    confirmation: h("div", { class: "row confirmation", role: "status", "data-testid": "confirmation" }),
    navigation: h("div", { class: "row" }),
    message: h("div", { class: "message", role: "status" }),
  };
  note = new Note(this);
  cursor = new Cursor(this);
  #couldRevise = false;

  /**
   * @param {HTMLElement} root @param {import("./desk.js").Desk} desk
   * @param {string[]} batches
   * @param {(session: Session, run?: string) => void} startSession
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
    const side = desk.mode.sidePanel(desk.session);
    p.side.append(...side.map((name) => p[name]));
    p.side.hidden = !side.length;
    p.status.hidden = !desk.mode.regions.status;
    const reading = h(
      "div",
      { class: "reading" },
      p.instructions,
      p.task,
      h("div", { class: "panes" }, p.conversation, p.texts, p.sources),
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
    const secondRow =
      desk.mode.regions.publishing && h("div", { class: "row publishing" }, p.publishing, p.confirmation);
    const footer = h(
      "div",
      { class: "bar footer" },
      p.answers,
      p.tags,
      this.note.element,
      p.navigation,
      secondRow,
    );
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

  /** Whether a formatted draft is shown as its characters, marks and all. */
  get showsMarkup() {
    return Boolean(this.desk.storage.get("markup"));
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
    const { view, mode } = this.desk;
    return view && (this.note.open ? this.note.field : mode.findEditor?.(this, view));
  }

  /** Whether drawing the item afresh, or another, would interrupt the person. */
  get busy() {
    return Boolean(this.activeField || this.root.querySelector("dialog[open]"));
  }

  stopWriting() {
    const { view, mode } = this.desk;
    if (this.note.open) this.note.close();
    else if (view) mode.closeEditor?.(this, view);
  }

  /** Returns every command. Where two share a key, the first has it. @returns {Command[]} */
  allCommands() {
    const { view, mode } = this.desk;
    const own = view
      ? mode.commands(this, view)
      : [...auditCommands(this), ...mode.commandsWithoutItem(this)];
    return [...own, ...Object.values(this.commands)];
  }

  /** @param {"inline" | "sources" | "markup"} what */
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
    const { mode } = this.desk;
    Object.assign(this.item.dataset, mode.itemData(view));
    update(p.task, drawTask(view.run.task));
    p.task.hidden = !p.task.firstChild;
    update(p.conversation, drawConversation(view.run.task));
    p.conversation.hidden = !p.conversation.firstChild;
    p.sources.hidden = !this.showsSources;
    fill(p.sources, this.showsSources && drawSources(view));
    this.paintRegions("texts", "status", "critique", "finalFindings", "comments", "runDetails");
    this.cursor.highlight(view);
    // The last turn is the one that the reply answers.
    if (arrived && !p.conversation.hidden) p.conversation.scrollTop = p.conversation.scrollHeight;
    // After a reload the editor goes on typing, and those keys must not approve or discard.
    if (opening) mode.findEditor?.(this, view)?.focus();
  }

  /**
   * Draws again what the mode has in these regions. With no item, they are emptied.
   * @param {ItemRegion[]} names
   */
  paintRegions(...names) {
    const { view, mode } = this.desk;
    for (const name of names) {
      const paint = ALWAYS_REPLACED.includes(name) ? fill : update;
      paint(this.regions[name], view && mode.regions[name]?.(this, view));
    }
  }

  /** Draws again everything that a decision can change without changing the item. */
  paintDecisions() {
    const { view, mode } = this.desk;
    const p = this.regions;
    this.commands = commonCommands(this);
    fill(p.progress, drawProgress(this));
    update(p.tools, drawTools(this));
    update(p.tags, drawTags(this));
    const { instructions } = this.desk.queue;
    update(
      p.instructions,
      instructions && [h("b", {}, "For reviewers"), h("span", { class: "typed" }, instructions)],
    );
    p.instructions.hidden = !instructions;
    update(p.navigation, drawNavigation(this));
    update(p.confirmation, mode.drawConfirmation?.(this));
    this.paintRegions("publishing", "answers");
    this.paintSaveState();
    if (!view) return;
    const [bar, comments] = [p.run.firstChild, p.comments.firstChild];
    this.paintRegions("run", "comments", "history");
    // A colleague's comment gets its highlight, unless that would undo a selection or disturb typing.
    if (p.comments.firstChild !== comments && !this.busy && !document.getSelection()?.toString()) {
      this.paintRegions("texts");
      this.cursor.highlight(view);
    }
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

  /** @param {string} text @param {string} done @param {Promise<Blob>} [html] The same as rich text. */
  async copyToClipboard(text, done, html) {
    const { clipboard } = navigator;
    try {
      const plain = new Blob([text], { type: "text/plain" });
      const rich = html && clipboard.write([new ClipboardItem({ "text/plain": plain, "text/html": html })]);
      const withoutFormatting = () => ((done += " Its formatting could not be."), clipboard.writeText(text));
      await (rich?.catch(withoutFormatting) ?? clipboard.writeText(text));
      this.say(done);
    } catch {
      this.say("The browser would not copy. Allow this site to use the clipboard.");
    }
  }
}
