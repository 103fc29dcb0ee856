import { each, escapeHtml } from "./html.mjs";
import { linkTo } from "./links.mjs";

// The browser itself then refuses an outside request, the playground's worker included.
const POLICY = "default-src 'self'; img-src 'self' data:; worker-src blob:; connect-src 'none'";

/** A whole page. `tab` is the entry of the header that it belongs to. */
export function layout({ path, title, description, tab, body, script }, firstDoc) {
  const to = (target) => escapeHtml(linkTo(path, target));
  const tabs = [
    ["Docs", firstDoc],
    ["Playground", "playground.html"],
    ["Report", "sample-report.html"],
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="description" content="${escapeHtml(description)}">
<title>${escapeHtml(title)} · replaygate</title>
<link rel="icon" href="${to("assets/logo.svg")}">
<link rel="stylesheet" href="${to("assets/site.css")}">
${script ? `<script defer src="${to(`assets/${script}`)}"></script>` : ""}
</head>
<body>
<a class="skip" href="#site-main">Skip to the content</a>
<header class="top">
<div class="wrap">
<a class="brand" href="${to("index.html")}"><img src="${to("assets/logo.svg")}" alt="" width="26" height="26">replaygate</a>
<nav aria-label="Site">
${each(tabs, ([name, target]) => `<a href="${to(target)}"${name === tab ? ' aria-current="true"' : ""}>${name}</a>`)}
</nav>
</div>
</header>
${body}
<footer class="foot"><div class="wrap">This site makes no outside request and sets no cookie.</div></footer>
</body>
</html>
`;
}
