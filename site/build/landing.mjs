// The README, laid out. Claims and figures are its own, so they cannot fall behind it.
import { PRESETS } from "../playground/presets.mjs";
import { each, escapeHtml, textOf } from "./html.mjs";
import { htmlOf, sectionsOf } from "./markdown.mjs";
import { SiteError } from "./site-error.mjs";
import { isDocsTable } from "./sources.mjs";

const isProse = ({ type, tokens }) => type === "paragraph" && !tokens.some((token) => token.type === "image");

function docCards({ rows }) {
  const card = ([link, ...rest]) => `<li><h3>${link.html}</h3><p>${htmlOf(rest)}</p></li>`;
  return `<ul class="cards linked compact">${each(rows, card)}</ul>`;
}

function laidOut(blocks) {
  return each(blocks, (block) =>
    isDocsTable(block) ? docCards(block) : block.html.replace(/^<ul>/, '<ul class="cards">'),
  );
}

const band = (heading, content) => `<section class="band"><div class="wrap">${heading}${content}</div></section>`;

function presetCard({ id, title, summary }) {
  return `<li><h3><a href="playground.html?preset=${id}">${escapeHtml(title)}</a></h3><p>${escapeHtml(summary)}</p></li>`;
}

export function landingPage({ source, path, blocks }) {
  const [intro, ...sections] = sectionsOf(blocks, 2);
  const [tagline, lede] = intro.blocks.filter(isProse);
  if (!lede) throw new SiteError(`${source} must open with two paragraphs: what it is, and how it works.`);
  const sample = intro.blocks.find(({ type, lang }) => type === "code" && !lang);
  const pictures = intro.blocks.filter((block) => block.type === "paragraph" && !isProse(block));
  const start = intro.blocks.filter((block) => ![tagline, lede, sample, ...pictures].includes(block));
  const body = `<main id="site-main">
<section class="hero"><div class="wrap">
<h1 id="${intro.heading.id}">${tagline.html.replace(/<\/?p>/g, "")}</h1>
${lede.html}
<p class="actions">
<a class="button primary" href="playground.html">Try it in your browser</a>
<a class="button" href="#site-start">Get started</a>
<a class="button" href="sample-report.html">See a report</a>
</p>
${sample ? `<div class="terminal"><div class="terminal-bar">replaygate run</div>${sample.html}</div>` : ""}
${each(pictures, ({ html }) => `<figure>${html}</figure>`)}
</div></section>
${band("<h2>See it in the playground</h2>", `<ul class="cards linked three">${each(PRESETS, presetCard)}</ul>`)}
${band('<h2 id="site-start">Get started</h2>', laidOut(start))}
${each(sections, ({ heading, blocks: some }) => band(heading.html, laidOut(some)))}
</main>`;
  return { source, path, title: textOf(tagline.html).replace(/\.$/, ""), description: textOf(lede.html), body };
}
