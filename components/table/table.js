/**
 * @typedef {{words: {text: string, tone: string}[], detail: string, href?: string}} ListCell
 * @typedef {{href: string, cells: ListCell[]}} Row
 * @typedef {{label: string, columns: {name: string, percent: number}[], rows: Row[]}} Table
 */

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/**
 * @param {ListCell} cell
 * @param {string | null} href
 */
function drawCell({ words, detail, href: own }, href) {
  const line = element(
    href ? "a" : "div",
    "line",
    ...words.map(({ text, tone }) => element("bdi", tone, text)),
  );
  if (href) line.setAttribute("href", href);
  const cell = element("td", "", line);
  const second = element(own ? "a" : "bdi", own ? "own" : "", detail);
  if (own) second.setAttribute("href", own);
  if (detail) cell.append(element("div", "detail", second));
  cell.title = `${words.map(({ text }) => text).join(" ")}\n${detail}`.trim();
  return cell;
}

/**
 * Switches page as the Back button does. Streamlit's own switch first gives this page the next one's query,
 * and Back would then lose a search.
 * @param {string} href
 */
function open(href) {
  history.pushState({}, "", new URL(href, document.baseURI));
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @param {Row} row */
function drawRow({ href, cells }) {
  const row = element("tr", "", ...cells.map((cell, index) => drawCell(cell, index ? null : href)));
  row.dataset.testid = "row";
  row.addEventListener("click", (event) => {
    // With a modifier the browser opens a tab. Without, a page switch is quicker than a reload.
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const own = /** @type {Element} */ (event.target).closest(".own")?.closest("td");
    if (event.detail < 2) open((own && cells[own.cellIndex].href) ?? href);
  });
  return row;
}

/** @param {{data: Table, parentElement: ShadowRoot}} component */
export default function drawTable({ data, parentElement }) {
  const headings = data.columns.map(({ name, percent }) => {
    const heading = element("th", "", name);
    heading.style.width = `${percent}%`;
    return heading;
  });
  const rows = data.rows.map(drawRow);
  const table = element(
    "table",
    "",
    element("thead", "", element("tr", "", ...headings)),
    element("tbody", "", ...rows),
  );
  table.setAttribute("aria-label", data.label);
  parentElement.querySelector(".frame")?.remove();
  parentElement.append(element("div", "frame", table));
}
