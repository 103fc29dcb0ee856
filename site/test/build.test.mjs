import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { serve } from "../build/serve.mjs";
import { assemble } from "../build/site.mjs";

const README = `# tool

What it is.

How it works, in [7 steps](docs/b.md#steps).

## Docs

| Page | What it covers |
|---|---|
| [Second letter](docs/b.md) | B |
| [First letter](docs/assertions.md) | A |
`;
const MADE = ["report.html", ...["site.css", "logo.svg", "docs.js", "playground.js"].map((name) => `assets/${name}`)];

function folderWith(t, files) {
  const root = mkdtempSync(join(tmpdir(), "replaygate-site-test-"));
  t.after(() => rmSync(root, { recursive: true, force: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

function siteOf(t, files) {
  const usual = { "README.md": README, "docs/assertions.md": "# A\n", "docs/b.md": "# B\n\n## Steps\n" };
  const made = MADE.map((path) => [path, ""]);
  return assemble(folderWith(t, { ...usual, ...files }), made);
}

test("the landing page is the README's text", (t) => {
  const html = siteOf(t).get("index.html");
  assert.match(html, /<h1 id="tool">What it is\.\s*<\/h1>/);
  assert.ok(html.includes('How it works, in <a href="docs/b.html#steps">7 steps</a>.'));
});

test("the menu follows the README's table, and a page that it lacks comes last", (t) => {
  const [menu] = /<nav aria-label="Docs">.*?<\/nav>/s.exec(
    siteOf(t, { "docs/a/new.md": "# New\n" }).get("docs/b.html"),
  );
  const entries = [...menu.matchAll(/href="(.*?)".*?>(.*?)</g)].map(([, href, label]) => `${href} ${label}`);
  assert.deepEqual(entries, ["b.html Second letter", "assertions.html First letter", "a/new.html New"]);
});

const RENDERED = [
  ["## `run --base` & what's new?", 'id="run---base--whats-new"'],
  ["## Größe_2", 'id="größe_2"'],
  ["## Same\n## Same\n[x](#same-1)", '<h2 id="same-1">'],
  ["[x](../README.md#docs)", 'href="../index.html#docs"'],
  ["[x][y]\n\n[y]: b.md#steps", 'href="b.html#steps"'],
  ["[x](https://example.test/a.md)", 'href="https://example.test/a.md"'],
  ["`<b>` & 1 < 2", "&lt;b&gt;</code> &amp; 1 &lt; 2"],
  ["```\n<script>\n```", "<code>&lt;script&gt;</code>"],
  ["```ts\nconst a = 1\n```", '<span class="hljs-keyword">const</span>'],
  ["| a |\n|---|\n| `x \\| y` |", "<code>x | y</code>"],
];
for (const [markdown, html] of RENDERED) {
  test(`${JSON.stringify(markdown)} is rendered`, (t) => {
    const page = siteOf(t, { "docs/c.md": `# C\n\n${markdown}\n` }).get("docs/c.html");
    assert.ok(page.includes(html), page);
  });
}

test("an image is copied, and a file that nothing links to is not", (t) => {
  const readme = README.replace("## Docs", "![A report](docs/images/a.png)\n\n## Docs");
  const site = siteOf(t, { "README.md": readme, "docs/images/a.png": "pixels", "docs/images/b.png": "" });
  assert.ok(site.get("index.html").includes('<figure><p><img src="docs/images/a.png" alt="A report">'));
  assert.equal(String(site.get("docs/images/a.png")), "pixels");
  assert.equal(site.has("docs/images/b.png"), false);
});

const REFUSED = [
  ["[x](gone.md)", "gone.html leads to no file."],
  ["[x](b.md#step)", "b.html#step leads to no heading."],
  ["[x](#nowhere)", "#nowhere leads to no heading."],
  ["| a |\n|---|\n| [x](b.md#no) |", "b.html#no leads to no heading."],
  ["![x](gone.png)", "gone.png leads to no file."],
  ["[x](../../README.md)", "../../README.md leads to no file."],
  ["[x](/docs/b.md)", "/docs/b.md must be relative."],
  ["![x](https://example.test/a.png)", "https://example.test/a.png would be an outside request."],
  ["It is an <error>.", "<error> is HTML. Write it as Markdown, or put it in backticks."],
];
for (const [markdown, message] of REFUSED) {
  test(`${JSON.stringify(markdown)} fails the build`, (t) => {
    assert.throws(() => siteOf(t, { "docs/c.md": `# C\n\n${markdown}\n` }), { message: `docs/c.md: ${message}` });
  });
}

test("the server gives its folder and nothing else, and says when its port is taken", async (t) => {
  const root = folderWith(t, { "dist/index.html": "home", "dist-notes.txt": "private" });
  const { url, server } = await serve(join(root, "dist"), 0);
  t.after(() => server.close().closeAllConnections());
  assert.equal(await (await fetch(`${url}?a=1`)).text(), "home");
  for (const path of ["gone.html", "%", "..%2Fdist-notes.txt"])
    assert.equal((await fetch(url + path)).status, 404, path);
  await assert.rejects(serve(root, server.address().port), /EADDRINUSE.*--port/);
});
