// The report's script: filters, pages and panels. It only joins pieces of HTML that ../markup.ts has escaped.

/** @typedef {[head: number, detail: number, ...options: number[]]} Row The options are those of the selects. */
/** @typedef {[title: number, panels: number, rows: Row[]]} Case */

const PAGE_SIZE = 100;

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {number} n */
const figure = (n) => n.toString().replace(/\B(?=(\d{3})+$)/g, ",");

/** @type {{ pieces: string[], cases: Case[] }} */
const { pieces, cases } = JSON.parse(byId("rows").textContent);
const selects = [...document.querySelectorAll("select")];
const search = /** @type {HTMLInputElement} */ (byId("q"));
const fields = [search, ...selects];
const list = byId("list");
let page = 1;
/** @type {string[] | undefined} */
let texts;
/** @type {string[] | undefined} */
let panels;

/** @param {string} piece */
function textOf(piece) {
  const text = piece.replace(/<[^>]*>/g, " ").toLowerCase();
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&quot;", '"').replaceAll("&amp;", "&");
}

function matching() {
  const chosen = selects.map((select) => select.selectedIndex);
  const hits = (search.value.toLowerCase().match(/\S+/g) ?? []).map((word) => {
    texts ??= pieces.map(textOf);
    return texts.map((text) => text.includes(word));
  });
  /** @type {[Case, Row][]} */
  const found = [];
  for (const owner of cases) {
    for (const row of owner[2]) {
      const isChosen = chosen.every((option, at) => option === 0 || option === row[at + 2]);
      if (isChosen && hits.every((hit) => hit[owner[0]] || hit[row[0]] || hit[row[1]])) found.push([owner, row]);
    }
  }
  return found;
}

function draw() {
  const found = matching();
  const last = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
  page = Math.min(Math.max(page, 1), last);
  const from = (page - 1) * PAGE_SIZE;
  const shown = found.slice(from, from + PAGE_SIZE);
  const items = shown.map(([owner, row], at) => {
    const open = shown[at - 1]?.[0] === owner ? "" : `<article><h3>${pieces[owner[0]]}</h3><ul class="rows">`;
    const close = shown[at + 1]?.[0] === owner ? "" : `</ul>${pieces[owner[1]]}</article>`;
    return `${open}<li>${pieces[row[0]]}${pieces[row[1]]}</li>${close}`;
  });
  list.innerHTML = items.join("") || '<p class="empty">No result matches.</p>';
  const range = last > 1 ? `${figure(from + 1)}–${figure(from + shown.length)} of ` : "";
  byId("shown").textContent = `${range}${figure(found.length)} ${found.length === 1 ? "result" : "results"}`;
  byId("clear").hidden = fields.every((field) => field.value === "");
  for (const button of all("[data-step]")) {
    button.hidden = last === 1;
    // Not `disabled`, which would drop the keyboard's focus.
    button.setAttribute("aria-disabled", String(page === (button.dataset.step === "1" ? last : 1)));
  }
}

/** @param {string} query */
function load(query) {
  const params = new URLSearchParams(query);
  for (const field of fields) field.value = params.get(field.name) ?? "";
  for (const select of selects) select.selectedIndex = Math.max(0, select.selectedIndex);
  page = Number.parseInt(params.get("page") ?? "", 10) || 1;
  draw();
}

function save() {
  const params = new URLSearchParams(fields.filter(({ value }) => value).map(({ name, value }) => [name, value]));
  if (page > 1) params.set("page", String(page));
  try {
    history.replaceState(null, "", `${location.href.split("#")[0]}#${params}`);
  } catch {
    // A sandboxed viewer may refuse, and the filters work without it.
  }
}

/** @param {HTMLElement} target @param {ScrollLogicalPosition} block */
function visit(target, block = "start") {
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block });
}

/** @param {HTMLElement} panel */
function fill(panel) {
  if (!panel.dataset.panel || !panel.lastElementChild) return;
  panels ??= JSON.parse(byId("panels").textContent);
  panel.lastElementChild.outerHTML = panels?.[Number(panel.dataset.panel)] ?? "";
  panel.dataset.panel = "";
}

/** @param {HTMLElement} button */
function showLine(button) {
  const panel = button.closest("article")?.querySelector("[data-panel]");
  if (!(panel instanceof HTMLDetailsElement)) return;
  fill(panel);
  panel.open = true;
  const line = panel.querySelector("ol")?.children[Number(button.dataset.line) - 1];
  visit(line instanceof HTMLElement ? line : panel, "center");
}

function followHash() {
  const query = location.hash.slice(1);
  load(query);
  if (query.includes("=")) visit(byId("results"));
}

document.addEventListener("click", (event) => {
  const target = event.target instanceof Element && event.target.closest("a, button");
  if (!(target instanceof HTMLElement)) return;
  const { line, step, filter } = target.dataset;
  if (line) showLine(target);
  else if (target instanceof HTMLAnchorElement) {
    // The hash holds the filters, so a link within the page must not replace it.
    event.preventDefault();
    if (filter) load(filter);
    visit(byId(target.hash.slice(1)));
  } else if (target.id === "clear") {
    load("");
    search.focus();
  } else if (step && target.getAttribute("aria-disabled") !== "true") {
    page += Number(step);
    draw();
    if (target.closest("#foot")) visit(byId("results"));
  }
  save();
});
document.addEventListener("input", () => {
  page = 1;
  draw();
  save();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
document.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("toggle", ({ target }) => target instanceof HTMLElement && fill(target), true);
window.addEventListener("hashchange", followHash);

for (const element of all(".scripted")) element.hidden = false;
followHash();
