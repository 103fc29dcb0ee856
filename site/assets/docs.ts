// The search of the docs, and their menu on a phone.
import { byId, element } from "./dom.js";

interface Entry {
  address: string;
  title: string;
  text: string;
}

declare global {
  interface Window {
    searchIndex?: Entry[];
  }
}

const MOST = 12;
const root = new URL("..", (document.currentScript as HTMLScriptElement).src);
const box = byId<HTMLInputElement>("site-search");
const found = byId("site-found");

function scoreOf({ title, text }: Entry, words: string[]): number {
  const times = (where: string, word: string): number => where.toLowerCase().split(word).length - 1;
  const scores = words.map((word) => 10 * times(title, word) + Math.min(times(text, word), 9));
  const isItsHeading = words.length > 0 && title.toLowerCase().endsWith(words.at(-1) as string);
  return scores.includes(0) ? 0 : scores.reduce((sum, score) => sum + score, isItsHeading ? 10 : 0);
}

function linkTo({ address, title, text }: Entry, word: string): HTMLElement {
  const from = text.lastIndexOf(" ", text.toLowerCase().indexOf(word) - 25) + 1;
  const excerpt = element("small", "", `${from > 0 ? "… " : ""}${text.slice(from, from + 90)} …`);
  return Object.assign(element("a", "", element("strong", "", title), excerpt), { href: new URL(address, root).href });
}

function search(): void {
  if (!window.searchIndex) return;
  const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
  const hits = window.searchIndex
    .map((entry) => ({ entry, score: scoreOf(entry, words) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  const count = hits.length > MOST ? `The best ${MOST} of ${hits.length}` : `${hits.length} found`;
  byId("site-found-count").textContent = words.length > 0 ? count : "";
  found.replaceChildren(...hits.slice(0, MOST).map(({ entry }) => linkTo(entry, words[0] ?? "")));
}

function loadIndex(): void {
  const src = new URL("assets/search-index.js", root).href;
  document.head.append(Object.assign(document.createElement("script"), { src, onload: search }));
}

box.addEventListener("focus", loadIndex, { once: true });
box.addEventListener("input", search);
box.addEventListener("keydown", ({ key }) => key === "Enter" && found.querySelector("a")?.click());
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === box || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  box.focus();
});

// The menu is open in the markup, so that it is there with no script.
const wide = matchMedia("(min-width: 860px)");
function fitMenu(): void {
  byId<HTMLDetailsElement>("site-pages").open = wide.matches;
}
wide.addEventListener("change", fitMenu);
fitMenu();
