// Generated from page/ by: node src/reports/html/page/embed.mjs
export const SCRIPT: string = `
const PAGE_SIZE = 100;
const all = (selector) => ([...document.querySelectorAll(selector)]);
const byId = (id) => (document.getElementById(id));
const figure = (n) => n.toString().replace(/\\B(?=(\\d{3})+$)/g, ",");
const { pieces, cases } = JSON.parse(byId("rows").textContent);
const selects = [...document.querySelectorAll("select")];
const search = (byId("q"));
const fields = [search, ...selects];
const list = byId("list");
let page = 1;
let texts;
let panels;
function textOf(piece) {
const text = piece.replace(/<[^>]*>/g, " ").toLowerCase();
return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&quot;", '"').replaceAll("&amp;", "&");
}
function matching() {
const chosen = selects.map((select) => select.selectedIndex);
const hits = (search.value.toLowerCase().match(/\\S+/g) ?? []).map((word) => {
texts ??= pieces.map(textOf);
return texts.map((text) => text.includes(word));
});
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
const open = shown[at - 1]?.[0] === owner ? "" : \`<article><h3>\${pieces[owner[0]]}</h3><ul class="rows">\`;
const close = shown[at + 1]?.[0] === owner ? "" : \`</ul>\${pieces[owner[1]]}</article>\`;
return \`\${open}<li>\${pieces[row[0]]}\${pieces[row[1]]}</li>\${close}\`;
});
list.innerHTML = items.join("") || '<p class="empty">No result matches.</p>';
const range = last > 1 ? \`\${figure(from + 1)}–\${figure(from + shown.length)} of \` : "";
byId("shown").textContent = \`\${range}\${figure(found.length)} \${found.length === 1 ? "result" : "results"}\`;
byId("clear").hidden = fields.every((field) => field.value === "");
for (const button of all("[data-step]")) {
button.hidden = last === 1;
button.setAttribute("aria-disabled", String(page === (button.dataset.step === "1" ? last : 1)));
}
}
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
history.replaceState(null, "", \`\${location.href.split("#")[0]}#\${params}\`);
} catch {
}
}
function visit(target, block = "start") {
target.tabIndex = -1;
target.focus({ preventScroll: true });
target.scrollIntoView({ block });
}
function fill(panel) {
if (!panel.dataset.panel || !panel.lastElementChild) return;
panels ??= JSON.parse(byId("panels").textContent);
panel.lastElementChild.outerHTML = panels?.[Number(panel.dataset.panel)] ?? "";
panel.dataset.panel = "";
}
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
`;
export const STYLE: string = `
:root{--page:#f6f7f9;--card:#fff;--shade:#f3f5f8;--line:#dde1e8;--edge:#858e9e;--text:#181d27;--soft:#566072;--link:#2b55cc;--pass:#14733c;--pass-wash:#e5f6eb;--fail:#bb2030;--fail-wash:#fdeced;--warn:#855600;--warn-wash:#fdf3d8;--base:#6b3cc0;--base-wash:#f3edfd;--mono:13px / 1.6 ui-monospace,SFMono-Regular,Menlo,Consolas,"DejaVu Sans Mono",monospace}
@media screen and (prefers-color-scheme:dark){:root{--page:#0e1117;--card:#161b24;--shade:#1c222d;--line:#2c3442;--edge:#687386;--text:#e6eaf1;--soft:#9fa9ba;--link:#8fb0ff;--pass:#5fd38d;--pass-wash:#132b1f;--fail:#ff8b92;--fail-wash:#361b20;--warn:#efc05a;--warn-wash:#2f2713;--base:#c3a5ff;--base-wash:#241d38}
}
.pass{--tone:var(--pass);--wash:var(--pass-wash)}
.fail{--tone:var(--fail);--wash:var(--fail-wash)}
.unevaluable{--tone:var(--warn);--wash:var(--warn-wash)}
.weakened{--tone:var(--base);--wash:var(--base-wash)}
.gone{--tone:var(--soft);--wash:var(--shade)}
*{box-sizing:border-box}
body{margin:0;background:var(--page);color:var(--text);font:15px / 1.5 system-ui,-apple-system,"Segoe UI","Liberation Sans",sans-serif;overflow-wrap:anywhere}
header,main{max-width:1080px;margin:auto;padding:0 24px}
main{padding-bottom:64px}
header{display:flex;flex-wrap:wrap;align-items:center;justify-content:space-between;min-height:60px}
header > b{font-size:17px;letter-spacing:-0.02em}
nav{display:flex;flex-wrap:wrap;gap:0 20px}
a{color:var(--link)}
nav a{margin-inline:-4px;padding:4px;border-radius:4px;color:var(--soft);font-size:14px;text-decoration:none}
a:hover{text-decoration:underline}
:focus-visible{outline:2px solid var(--link);outline-offset:2px}
section:focus-visible{outline:none}
section:focus-visible > h2{text-decoration:underline 2px var(--link);text-underline-offset:6px}
h1,h2,h3,h4,p,ul,ol,pre,blockquote{margin:0;padding:0}
ul,ol{list-style:none}
code,pre{font:var(--mono)}
pre{white-space:pre-wrap;tab-size:4}
del,ins{text-decoration:none}
del{--tone:var(--fail);background:var(--fail-wash)}
ins{--tone:var(--pass);background:var(--pass-wash)}
summary,button{cursor:pointer}
i{display:inline-grid;flex:none;place-items:center;width:20px;height:20px;border-radius:50%;background:var(--wash);color:var(--tone);font-size:12px;font-style:normal;font-weight:700;line-height:1}
section{margin-top:32px;scroll-margin:16px}
section > h2{margin-bottom:12px;font-size:20px;letter-spacing:-0.01em}
.aside{margin-top:12px;color:var(--soft);font-size:14px}
.empty{padding:20px;border:1px dashed var(--edge);border-radius:10px;color:var(--soft);text-align:center}
.tag{padding:0 6px;border:1px solid;border-radius:5px;color:var(--tone);font:600 12px / 18px system-ui,sans-serif;white-space:nowrap}
.verdict,.base,article,.files,.notes,.rest{border:1px solid var(--line);border-radius:10px;background:var(--card)}
.verdict{padding:22px 24px 16px;border-top:4px solid var(--tone)}
h1,.base h2{display:flex;gap:12px}
h1{font-size:26px;line-height:36px;letter-spacing:-0.02em}
h1 i,.base i{background:var(--tone);color:var(--card)}
h1 i{width:36px;height:36px;font-size:20px}
.next{margin-top:10px;color:var(--soft)}
.next code{display:inline-block;padding:2px 8px;border:1px solid var(--line);border-radius:6px;background:var(--shade);color:var(--text);user-select:all}
.bar{display:block;width:100%;height:8px;margin-top:18px;border-radius:4px}
rect{fill:var(--tone)}
rect.unevaluable{fill:#e0a52b}
.totals{display:flex;flex-wrap:wrap;align-items:center;gap:0 22px;margin-top:8px;color:var(--soft);font-size:14px}
.totals a{display:flex;align-items:center;gap:6px;padding:4px 0;color:inherit;text-decoration:none}
.totals a:hover{color:var(--link)}
.totals b{color:var(--text);font-size:17px}
.totals span{margin-left:auto}
.base{margin-top:12px;padding:14px 24px;border-color:var(--tone);background:var(--wash)}
.base h2{font-size:16px;line-height:20px}
.base code{font-size:14px;line-height:1}
.base li{margin:6px 0 0 32px}
.base li span{margin-left:6px;color:var(--soft);font-size:14px}
.group + .group{margin-top:22px}
.title{display:flex;flex-wrap:wrap;justify-content:space-between;gap:0 16px;margin-bottom:8px;font-size:14px}
.title h3{font-size:15px}
.count{margin-left:4px;padding:1px 8px;border-radius:10px;background:var(--line);font-size:13px}
article{margin-bottom:10px;overflow:hidden}
article > :first-child{padding:9px 16px;background:var(--shade);font-size:14px}
.suite{color:var(--soft);font-weight:400}
.rows > li{padding:8px 16px 8px 46px;border-top:1px solid var(--line);font-size:14px}
.head{position:relative;display:flex;flex-wrap:wrap;align-items:baseline;gap:0 10px}
.head i{position:absolute;top:0;left:-30px}
.head code{font-weight:600}
.kind{color:var(--soft);font-size:12px}
.state{margin-left:auto;color:var(--tone);font-size:13px;font-weight:600}
.state .tag{margin-right:4px}
.rows p{color:var(--soft);white-space:pre-wrap}
blockquote{margin:4px 0;padding-left:10px;border-left:3px solid var(--line);white-space:pre-wrap}
blockquote b{margin-right:4px}
.rows ul li{margin-top:6px}
.rows summary{width:fit-content;padding:2px 0;color:var(--link)}
[data-line]{padding:0;border:0;background:none;color:var(--link);font:var(--mono);text-align:left;text-decoration:underline}
.diff{margin:4px 0;border:1px solid var(--line);border-radius:6px;overflow:hidden}
.diff > *{display:block;padding:1px 10px 1px calc(10px + 2ch);text-indent:-2ch}
.notes{padding:10px 16px;font-size:14px}
form{display:grid;grid-template-columns:2fr repeat(4,1fr);gap:10px}
form div{min-width:0}
label{display:block;margin-bottom:2px;color:var(--soft);font-size:13px}
input,select,.pager button{height:36px;padding:0 10px;border:1px solid var(--edge);border-radius:7px;background:var(--card);color:inherit;font:inherit;font-size:14px}
input,select{width:100%}
::placeholder{color:var(--soft)}
.pager{display:flex;flex-wrap:wrap;align-items:center;gap:8px;min-height:36px;margin:10px 0}
.pager p{flex:auto;color:var(--soft);font-size:14px}
.pager [aria-disabled="true"]{opacity:0.45;cursor:default}
.scripted[hidden],#foot:has(button[hidden]){display:none}
article > .panel,.panel + .panel{border-top:1px solid var(--line)}
.files,.rest{overflow:hidden}
.panel > summary{padding:9px 16px 9px 20px;font-size:14px}
.panel summary:focus-visible,.source li:focus{outline:2px solid var(--link);outline-offset:-2px}
.panel > summary:hover{background:var(--shade)}
.panel > summary b{margin-inline:6px}
.panel > summary span{display:inline-block;color:var(--soft)}
.panel > :last-child{margin:0;border-top:1px solid var(--line)}
.panel > pre,.panel > .aside,.fold pre{padding:10px 16px}
.rest pre{padding:0 16px;content-visibility:auto;contain-intrinsic-height:auto 4000px}
.source{padding:6px 0;counter-reset:line}
.source li{position:relative;min-height:1.6em;padding:0 12px 0 64px;font:var(--mono);white-space:pre-wrap;tab-size:4;counter-increment:line}
.source li::before{content:counter(line);position:absolute;left:0;width:48px;color:var(--soft);text-align:right}
.noted{background:var(--warn-wash);box-shadow:inset 3px 0 var(--warn)}
.cold{--tone:var(--fail);background:var(--fail-wash);box-shadow:inset 3px 0 var(--fail)}
.cold > .tag{float:right;margin-left:8px;user-select:none}
.source li:has(.note){padding-bottom:8px}
.note{--tone:var(--warn);margin-top:4px;padding:6px 10px;border:1px solid var(--line);border-radius:6px;background:var(--card);font:13px / 1.5 system-ui,"Liberation Sans",sans-serif}
.note b{color:var(--tone)}
.source > .note{margin:4px 12px}
.pair{display:grid;grid-template-columns:1fr 1fr;font:var(--mono);white-space:pre-wrap;tab-size:4}
.pair > *{position:relative;min-height:1.6em;padding:0 12px 0 32px}
.pair > :last-child{border-left:1px solid var(--line)}
.pair > ::before{position:absolute;left:16px;color:var(--tone);font-weight:700}
.pair del::before{content:"−"}
.pair ins::before{content:"+"}
.heads > b{padding:4px 16px;background:var(--shade);color:var(--soft)}
.none,.fold > summary{background:var(--shade)}
mark{border-bottom:2px solid var(--tone);background:color-mix(in srgb,var(--tone) 20%,transparent);color:inherit}
.fold > summary{padding:4px 16px;color:var(--link);font-size:13px}
.ranking{margin-top:12px;border:1px solid var(--line);border-radius:10px;background:var(--card);font-size:14px;overflow:hidden}
.ranking table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}
.ranking caption{padding:12px 16px;font-size:15px;text-align:left}
.ranking thead{background:var(--shade);color:var(--soft);font-size:12px}
.ranking tr,.ranking p{border-top:1px solid var(--line)}
.ranking th,.ranking td{padding:8px 7px;font-weight:400;text-align:right;white-space:nowrap}
.ranking tr > :last-child{padding-right:16px}
.ranking th:first-child{width:22%;padding-left:40px;text-align:left;white-space:normal}
.ranking th span{float:left;margin-left:-24px;color:var(--soft)}
.ranking bdi,.ranking [data-title="Score"]{font-weight:600}
.ranking .plot{position:relative;width:28%;color:var(--soft);text-align:center}
.ranking .plot > svg{position:absolute;top:0;left:20px;width:calc(100% - 40px);height:100%;overflow:visible}
.ranking text{fill:var(--soft);text-anchor:middle;transform:translateY(7px)}
.ranking tr{--tone:var(--link)}
.ranking .behind{--tone:var(--soft)}
.ranking line,.ranking circle{fill:var(--tone);stroke:var(--tone);stroke-width:2}
.ranking .behind circle{fill:var(--card)}
.ranking .tick{stroke:var(--line);stroke-width:1}
.ranking .best{stroke:var(--link);stroke-width:1;stroke-dasharray:3 3}
.ranking .unscored .plot{color:var(--warn)}
.ranking p{padding:8px 16px;color:var(--soft)}
@media (max-width:1060px){.ranking table,.ranking caption,.ranking thead,.ranking tbody{display:block}
.ranking tr{display:grid;grid-template-columns:repeat(8,1fr);padding:0 12px}
.ranking tbody tr{padding-block:8px}
.ranking thead th:not(.plot){display:none}
.ranking th:first-child,.ranking .plot{grid-column:1 / -1;width:auto;min-height:32px;padding:4px 0 4px 24px}
.ranking tr > [data-title]{padding:4px 4px 0 0;font-size:13px;text-align:left;white-space:normal}
.ranking [data-title]::before{display:block;color:var(--soft);font-size:12px;font-weight:400;content:attr(data-title)}
}
@media (max-width:760px){.ranking tr{grid-template-columns:1fr 1.3fr 1.15fr 0.9fr}
}
.metrics{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(300px,100%),1fr));gap:12px;margin-top:12px}
.metrics figure{margin:0;padding:12px 16px;border:1px solid var(--line);border-radius:10px;background:var(--card);font-size:13px;overflow-wrap:anywhere;break-inside:avoid}
.metrics span{display:block;font-size:14px}
.metrics strong{margin-right:6px;font-size:22px}
.metrics em{color:var(--tone);font-style:normal}
.metrics p{color:var(--soft)}
.metrics svg{display:block;margin:8px 0;overflow:visible}
.metrics text{fill:var(--soft);font-size:11px;text-anchor:end;dominant-baseline:middle}
.metrics .tick{stroke:var(--line)}
.metrics .limit{stroke:var(--fail);stroke-dasharray:4 3}
.metrics polyline{fill:none;stroke:var(--link);stroke-width:1.5}
.metrics .earlier{fill:var(--link)}
.metrics .today{fill:var(--tone)}
@media (max-width:700px){header,main{padding-inline:12px}
nav{gap:0 14px}
.verdict,.base{padding:16px}
h1{font-size:20px;line-height:28px}
h1 i{width:28px;height:28px;font-size:16px}
.totals{gap:0 16px}
.totals span,.state{width:100%;margin-left:0}
.rows > li{padding-inline:40px 12px}
.source li{padding-left:42px}
.source li::before{width:34px}
form{grid-template-columns:1fr 1fr}
form div:first-child{grid-column:span 2}
input,select{height:42px;font-size:16px}
.pair{grid-template-columns:1fr}
.heads{grid-template-columns:auto 1fr}
.pair > :last-child{border-left:0}
.same > :last-child,.none{display:none}
}
`;
