// The REST operations as one page, on which each can be tried. It loads nothing.

import type { Schema } from "../../core/basics/schema-of.js";
import { hashSource, html, type Markup, render, trusted } from "../../reports/html/markup.js";
import { errorsOf } from "./openapi.js";
import { methodOf, OPERATIONS, type Operation } from "./operations.js";
import { ERROR } from "./responses.js";

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
section { border-top: 1px solid #8886; margin-top: 2rem }
code, pre, textarea { font: 0.875rem/1.4 ui-monospace, monospace; overflow-wrap: anywhere }
h2 code { font-size: inherit }
pre, textarea { box-sizing: border-box; width: 100%; padding: 0.75rem; background: #8881; border-radius: 6px; white-space: pre-wrap }
pre:empty { display: none }
button, input { font: inherit; padding: 0.25rem 0.75rem }
summary { cursor: pointer; font-weight: 600; margin: 0.5rem 0 }
ul ul { border-left: 1px solid #8884 }
ul { list-style: none; padding-left: 1rem }
i { opacity: 0.75 }`;

const SCRIPT = `
for (const form of document.forms) form.onsubmit = async (event) => {
  event.preventDefault();
  const [shown, token] = [form.querySelector("pre"), document.getElementById("token")?.value];
  const headers = { "content-type": "application/json", ...(token && { authorization: "Bearer " + token }) };
  shown.textContent = "Waiting…";
  try {
    const response = await fetch(form.dataset.path, { method: form.dataset.method, headers, body: form.elements.body?.value });
    shown.textContent = response.status + "\\n" + JSON.stringify(await response.json(), null, 2);
  } catch (error) {
    shown.textContent = error.message;
  }
};`;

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
