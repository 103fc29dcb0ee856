import { hashSource, html, type Markup, trusted } from "./markup.js";
import { pageStyle } from "./page-files.js";

/** A whole file, which may load nothing and run no script but this one. */
export function documentOf(title: string, body: Markup, script?: string): string {
  const style = pageStyle();
  const scripts = script === undefined ? "" : ` script-src ${hashSource(script)};`;
  const policy = `default-src 'none';${scripts} style-src ${hashSource(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${trusted(style)}</style>
</head>
<body>
${body}
${script !== undefined && html`<script type="module">${trusted(script)}</script>\n`}</body>
</html>
`.markup;
}
