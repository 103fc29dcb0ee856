// The one way in which text gets into the page.

import { sha256 } from "../../core/basics/sha256.js";
import { withEntities } from "../xml.js";

/** HTML that is safe as it stands. */
export interface Markup {
  readonly markup: string;
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

// Controls, lone surrogates, and marks that reorder or hide text. The joiners that scripts and emoji need stay.
const UNSEEN = /[^\P{Cc}\t\n]|[\p{Cs}\p{Bidi_Control}\u200b\u2028\u2029\ufeff]/gu;
const PLAIN = /^[ !#-%'-;=?-~]*$/;

function escapeText(text: string): string {
  if (PLAIN.test(text)) return text;
  return withEntities(text).replace(
    UNSEEN,
    (char) => `⟨U+${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}⟩`,
  );
}

// A symbol, so that no object in a saved report can pass for markup.
const TRUSTED = Symbol();

/** For our own text only. */
export const trusted = (markup: string): Markup => ({ markup, [TRUSTED]: true }) as Markup;

export function render(content: Content): string {
  if (content === false || content === undefined || content === null) return "";
  if (typeof content !== "object") return escapeText(String(content));
  if (Array.isArray(content)) return content.reduce((text: string, item) => text + render(item), "");
  return TRUSTED in content ? (content as Markup).markup : escapeText(JSON.stringify(content));
}

/** A template whose values are escaped, unless they are markup themselves. Attributes need double quotes. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  let markup = parts[0] as string;
  for (let at = 0; at < values.length; at++) markup += render(values[at]) + parts[at + 1];
  return trusted(markup);
}

export function jsonScript(id: string, value: unknown): Markup {
  const json = JSON.stringify(value).replace(/<(?=!|\/?script)/gi, "\\u003c");
  return html`<script type="application/json" id="${id}">${trusted(json)}</script>`;
}

/** How a Content-Security-Policy names an inline script or style. */
export function hashSource(text: string): string {
  const bytes = sha256(text).replace(/../g, (hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return `'sha256-${btoa(bytes)}'`;
}

/** With thousands separators, the same in every locale. */
export const figure = (n: number): string => String(n).replace(/\B(?=(\d{3})+$)/g, ",");

export const counted = (n: number, noun: string): string => `${figure(n)} ${noun}${n === 1 ? "" : "s"}`;
