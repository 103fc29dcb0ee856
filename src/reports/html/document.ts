import { hashSource, html, type Markup, trusted } from "./markup.js";
import frame from "./page/frame.css?raw";
import metrics from "./page/metrics.css?raw";
import panels from "./page/panels.css?raw";
import phone from "./page/phone.css?raw";
import ranking from "./page/ranking.css?raw";
import results from "./page/results.css?raw";
import scriptSource from "./page/script.js?raw";

// A report holds the script and the styles of page/ without their comments and indentation.
export const pageScript = (): string =>
  scriptSource.replace(/\/\*\*.*?\*\/ ?|^ *\/\/.*/gm, "").replace(/\s*\n\s*/g, "\n");

const pageStyle = (): string =>
  [frame, results, panels, ranking, metrics, phone]
    .join("")
    .replace(/\/\*.*?\*\//g, "")
    .replace(/\s*([{};])\s*/g, "$1")
    .replace(/([:,])\s+/g, "$1")
    .replace(/;?\}/g, "}\n");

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
