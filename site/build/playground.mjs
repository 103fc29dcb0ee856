import { PRESETS } from "../playground/presets.mjs";
import { each, escapeHtml } from "./html.mjs";

const VIEWS = {
  verdicts: "Verdicts",
  terminal: "Terminal",
  recording: "Recording",
  baseline: "Baseline",
  audit: "Audit",
};
const EDITOR = 'spellcheck="false" autocapitalize="off" autocomplete="off" autocorrect="off"';

/** Radio buttons, for which the browser supplies the arrow keys. */
function choices(name, label, options) {
  const option = ([value, text]) =>
    `<label><input type="radio" name="${name}" value="${value}"><span>${escapeHtml(text)}</span></label>`;
  return `<div class="${name}s" role="radiogroup" aria-label="${label}">${each(options, option)}</div>`;
}

export const playgroundPage = {
  path: "playground.html",
  title: "Playground",
  description: "Edit an output or its assertions, and watch the gate decide. The real library runs in your browser.",
  tab: "Playground",
  script: "playground.js",
  body: `<main id="site-main" class="wrap page playground">
<h1>Playground</h1>
<p class="lede">Each edit is recorded, replayed and compared with the baseline by the real library. Nothing leaves this page.</p>
<noscript><p>The playground needs JavaScript.</p></noscript>
${choices(
  "preset",
  "Presets",
  PRESETS.map(({ id, title }) => [id, title]),
)}
<p id="story"></p>
<div class="bench">
<div id="gate" class="gate" role="status"><strong id="exit-code"></strong><span id="verdict"></span></div>
<div class="editors">
<div class="panel">
<div class="panel-bar"><label for="output">The app's output</label></div>
<textarea id="output" rows="6" ${EDITOR}></textarea>
</div>
<div class="panel">
<div class="panel-bar"><label for="assertions">Assertions, as YAML or JSON</label><a href="docs/assertions.html">Reference</a></div>
<textarea id="assertions" rows="11" ${EDITOR}></textarea>
</div>
<p class="hint">Beside <code>assertions</code> you can give <code>parse</code>, <code>advisory</code>, <code>waive</code> and
<code>redact</code>. There is no model here, so a judge's verdict is unevaluable.</p>
</div>
<div id="results" class="panel results" aria-busy="true">
${choices("view", "What to show", Object.entries(VIEWS))}
<p id="problem" hidden></p>
<ul id="verdicts" data-view="verdicts"></ul>
${each(
  Object.keys(VIEWS).slice(1),
  (id) => `<div data-view="${id}" hidden>
<p id="${id}-gist" class="gist"></p><p id="${id}-caption" class="caption"></p><pre id="${id}" tabindex="0"></pre>
</div>`,
)}
<div class="controls">
<button id="accept" type="button" class="button primary">Accept as baseline</button>
<button id="reset" type="button" class="button">Start again</button>
<span class="flags">
<label><input id="strict" type="checkbox"><code>--strict</code></label>
<label><input id="allow-unevaluable" type="checkbox"><code>--allow-unevaluable</code></label>
</span>
</div>
</div>
</div>
</main>`,
};
