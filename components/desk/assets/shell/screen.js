/** The desk's regions, and when each is drawn again. The mode says what is drawn in them. */

import { Note } from "../labelling/note.js";
import { Cursor } from "../reading/cursor.js";
import { drawTags } from "../labelling/tags.js";
import { drawConversation } from "../reading/conversation.js";
import { drawSources, drawTask } from "../reading/sources.js";
import { clearNoModelNotice, describeSaveState, drawAlerts } from "../saving/status.js";
import { writeAddress } from "./address.js";
import { drawNavigation, drawProgress, drawSessionBar, drawTools } from "./toolbars.js";
import { sharedCommands } from "./shared_commands.js";
import { afterPaint, fill, find, h, update } from "./dom.js";
import { ItemPanel } from "./item_panel.js";
import { NextItem } from "./next_item.js";
import { auditCommands, drawPlaceholder } from "./placeholder.js";

/** The choices that change how an item is drawn, by their keys in the browser's storage. */
const PREFERENCES = ["inline", "markup", "sources", "no-sources"];
/** A phone's screen, as in narrow.css. */
export const PHONE = matchMedia("(max-width: 700px)");

/**
 * The regions that are drawn afresh every time. The others stay while they would look the same: see `update`.
 * @type {ItemRegion[]}
 */
const ALWAYS_REPLACED = ["texts", "status", "critique", "runDetails"];

/** @param {HTMLElement} bar */
const scrollToVersion = (bar) =>
  find(bar, "[aria-current]")?.scrollIntoView({ inline: "center", block: "nearest" });

export class Screen {
  /** The regions that stay from item to item. */
  #frame = {
    session: h("div", { class: "row session" }),
    progress: h("div", { class: "row progress" }),
    tools: h("div", { class: "row tools" }),
    saved: h("span", { class: "saved", "data-testid": "save-state" }),
    alerts: h("div", { role: "alert" }),
    placeholder: h("div", { class: "placeholder" }),
    answers: h("div", { class: "row answers verdicts" }),
    tags: h("div", { class: "row tags" }),
    publishing: h("div", { class: "row answers publishing" }),
    confirmation: h("div", { class: "row confirmation", role: "status", "data-testid": "confirmation" }),
    navigation: h("div", { class: "row navigation" }),
    message: h("div", { class: "message", role: "status" }),
  };
  nextItem = new NextItem(this);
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
    this.panel = new ItemPanel(this);
    this.regions = { ...this.#frame, ...this.panel.regions };
    const p = this.regions;
    this.stage = h("div", { class: "stage" });
    const footer = h(
      "div",
      { class: "bar footer" },
      p.answers,
      p.publishing,
      p.tags,
      this.note.element,
      p.navigation,
      p.confirmation,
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
    this.commands = sharedCommands(this);
    this.paint();
  }

  get preferences() {
    return [PHONE.matches, ...PREFERENCES.map((key) => this.desk.storage.get(key))];
  }

  /** Whether there is room for one text only. */
  get isPhone() {
    return PHONE.matches;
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

  /** @param {"inline" | "sources" | "markup" | "verdicts"} what */
  toggle(what) {
    const key = what === "sources" ? this.#sourcesKey : what;
    const { storage } = this.desk;
    storage.set(key, !storage.get(key));
    if (what === "inline") storage.set("sources", false);
    this.paint();
  }

  /** Draws everything again. */
  paint() {
    const { view, placeholder } = this.desk;
    if (view || placeholder.finished) this.#writeAddress();
    if (view) this.#paintItem(view);
    else {
      const region = this.regions.placeholder;
      if (!region.isConnected) this.stage.replaceChildren(region);
      this.commands = sharedCommands(this);
      fill(region, drawPlaceholder(this));
    }
    this.paintDecisions();
  }

  /**
   * Shows another item than before.
   * @param {View} view @param {ItemPanel} [laidOut] The panel that `drawUnseen` made of it.
   */
  arrive(view, laidOut) {
    const opening = !this.regions.texts.firstChild;
    this.#writeAddress();
    this.note.restore();
    this.#usePanel(laidOut ?? new ItemPanel(this));
    if (!laidOut) this.#paintItem(view);
    Object.assign(this.panel.element.dataset, this.desk.mode.itemData(view));
    this.panel.show(this.stage);
    if (laidOut) {
      // What is asked comes with the item. The counters and tools can follow a frame later.
      this.commands = sharedCommands(this);
      this.paintRegions("publishing", "answers");
      afterPaint(() => this.desk.screen && this.paintDecisions());
    } else this.paintDecisions();
    const { conversation, run } = this.regions;
    // The last turn is the one that the reply answers.
    if (!conversation.hidden) conversation.scrollTop = conversation.scrollHeight;
    if (view.run.rounds.length > 4) scrollToVersion(run);
    // After a reload the editor goes on typing, and those keys must not approve or discard.
    if (opening) this.desk.mode.findEditor?.(this, view)?.focus();
  }

  /** Draws an item that is not on screen, and returns its panel. @param {View} view */
  drawUnseen(view) {
    const { desk, panel: shown, commands } = this;
    const [current, panel] = [desk.view, new ItemPanel(this)];
    // Whatever draws asks the desk for the item and the screen for its regions, so it stands in for a moment.
    try {
      desk.view = view;
      this.#usePanel(panel);
      desk.mode.prepare?.(desk, view);
      this.#paintItem(view);
      this.#paintItemDecisions();
    } finally {
      desk.view = current;
      this.commands = commands;
      this.#usePanel(shown);
    }
    panel.layOutUnseen(this.stage);
    return panel;
  }

  /** @param {ItemPanel} panel */
  #usePanel(panel) {
    this.panel = panel;
    Object.assign(this.regions, panel.regions);
  }

  /** Writes it after the paint, since the browser does much work for a new address. */
  #writeAddress() {
    const { view, session } = this.desk;
    afterPaint(() => this.desk.screen && writeAddress(session, view?.item.ref));
  }

  /** @param {View} view */
  #paintItem(view) {
    const p = this.regions;
    this.commands = sharedCommands(this);
    update(p.task, drawTask(view.run.task));
    p.task.hidden = !p.task.firstChild;
    update(p.conversation, drawConversation(view.run.task));
    p.conversation.hidden = !p.conversation.firstChild;
    p.sources.hidden = !this.showsSources;
    fill(p.sources, this.showsSources && drawSources(view));
    this.paintRegions("texts", "status", "critique", "finalFindings", "comments", "runDetails");
    this.cursor.highlight(view);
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
    this.commands = sharedCommands(this);
    update(p.progress, drawProgress(this));
    update(p.tools, drawTools(this));
    update(p.tags, drawTags(this));
    this.note.element.hidden = !view || this.desk.readOnly;
    update(p.navigation, drawNavigation(this));
    update(p.confirmation, mode.drawConfirmation?.(this));
    this.paintRegions("publishing", "answers");
    this.paintSaveState();
    if (!view) return;
    const [bar, comments] = [p.run.firstChild, p.comments.firstChild];
    this.#paintItemDecisions();
    this.nextItem.schedule();
    // A colleague's comment gets its highlight, unless that would undo a selection or disturb typing.
    if (p.comments.firstChild !== comments && !this.busy && !document.getSelection()?.toString()) {
      this.paintRegions("texts");
      this.cursor.highlight(view);
    }
    if (view.run.rounds.length > 4 && p.run.firstChild !== bar) scrollToVersion(p.run);
  }

  #paintItemDecisions() {
    const { instructions } = this.desk.queue;
    const region = this.regions.instructions;
    update(
      region,
      instructions && [h("b", {}, "For reviewers"), h("span", { class: "typed" }, instructions)],
    );
    region.hidden = !instructions;
    this.paintRegions("run", "comments", "history");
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
}
