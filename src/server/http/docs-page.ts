// The REST operations as one page, on which each can be tried. It loads nothing.

import type { Schema } from "../../core/basics/schema-of.js";
import { hashSource, html, type Markup, render, trusted } from "../../reports/html/markup.js";
import STYLE from "./docs-page.css?raw";
import SCRIPT from "./docs-page-forms.js?raw";
import { errorsOf } from "./openapi.js";
import { methodOf, OPERATIONS, type Operation } from "./operations.js";
import { ERROR } from "./responses.js";

export const PAGE_POLICY = `default-src 'none'; style-src ${hashSource(STYLE)}; script-src ${hashSource(SCRIPT)}; connect-src 'self'; img-src data:; frame-ancestors 'none'`;

const typesOf = (schema: Schema): string[] =>
  schema.anyOf?.flatMap(typesOf) ?? (schema.enum as string[] | undefined) ?? [schema.type ?? "any"].flat();

function fieldsOf({ anyOf, items, properties = {}, required = [] }: Schema): Markup | undefined {
  if (anyOf) return anyOf.map(fieldsOf).find(Boolean);
  if (items) return fieldsOf(items);
  const fields = Object.entries(properties).map(([name, field]) => {
    const type = [...new Set(typesOf(field))].join(" | ");
    return html`<li><code>${name}</code> <i>${type}${!required.includes(name) && ", optional"}</i> ${field.description}${fieldsOf(field)}</li>`;
  });
  return fields.length > 0 ? html`<ul>${fields}</ul>` : undefined;
}

function sectionOf([path, operation]: [string, Operation]): Markup {
  const { summary, description, request, response } = operation;
  const errors = Object.entries(errorsOf(operation)).map(
    ([status, text]) => html`<li><code>${status}</code> ${text}</li>`,
  );
  return html`<section><h2><code>${methodOf(operation)} ${path}</code></h2><p>${summary}. ${description.replaceAll("`", "")}</p>
${request && html`<details open><summary>Request</summary>${fieldsOf(request.schema)}</details>`}
<details><summary>Response</summary>${fieldsOf(response.schema)}</details>
<details><summary>Errors</summary><ul>${errors}</ul>${fieldsOf(ERROR)}</details>
<form data-method="${methodOf(operation)}" data-path=".${path}">
${request && html`<textarea name="body" rows="12" spellcheck="false" aria-label="Body for ${path}">${JSON.stringify(request.example, null, 2)}</textarea>`}
<button>Send</button><pre aria-live="polite"></pre></form></section>`;
}

export function docsPage(version: string, needsToken: boolean): string {
  return render(html`<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>replaygate API</title><link rel="icon" href="data:,"><style>${trusted(STYLE)}</style>
<main><h1>replaygate API</h1><p>Version ${version}. The same as <a href="openapi.json">openapi.json</a>. MCP clients connect to <code>/mcp</code>.</p>
${needsToken && html`<label>Token <input id="token" type="password" autocomplete="off"></label>`}
${Object.entries(OPERATIONS).map(sectionOf)}</main><script>${trusted(SCRIPT)}</script></html>
`);
}
