import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { openPage } from "./browser.mjs";
import { servedSite } from "./served.mjs";

const DOCS = new URL("../dist/docs/", import.meta.url);

test("each sort of page loads with no error or outside request, and fits a small phone and a desktop", async (t) => {
  const site = await servedSite(t);
  const { page, problems } = await openPage(t);
  const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  for (const path of ["", "playground.html", "sample-report.html", "docs/assertions.html"]) {
    assert.equal((await page.goto(site + path)).status(), 200, path);
    for (const width of [1200, 320]) {
      await page.setViewportSize({ width, height: 640 });
      assert.equal(await overflow(), 0, `${path} scrolls sideways at ${width} px`);
    }
  }
  // The other docs take this one's place, which is several times quicker than loading each.
  for (const file of readdirSync(DOCS).filter((name) => name.endsWith(".html"))) {
    await page.evaluate(
      (html) => {
        document
          .querySelector("main")
          .replaceWith(new DOMParser().parseFromString(html, "text/html").querySelector("main"));
      },
      readFileSync(new URL(file, DOCS), "utf8"),
    );
    assert.equal(await overflow(), 0, `${file} scrolls sideways`);
  }
  assert.deepEqual(problems, []);
});

test("a visitor finds a section by keyboard, in the dark", async (t) => {
  const site = await servedSite(t);
  const { page, problems } = await openPage(t, { colorScheme: "dark" });
  await page.goto(site);
  assert.match(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), /^rgb\(\d\d, \d\d, \d\d\)/);
  for (const key of ["Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.waitForURL(`${site}docs/*.html`);
  await page.keyboard.press("/");
  await page.keyboard.type("Store redaction");
  await page.locator("#site-found a").first().waitFor();
  await page.keyboard.press("Enter");
  await page.waitForURL(`${site}docs/store.html#redaction`);
  assert.equal(await page.locator("h2:target").textContent(), "Redaction");
  assert.deepEqual(problems, []);
});

test("the sample report is a blocked run with surviving mutants", async (t) => {
  const { page, problems } = await openPage(t);
  await page.goto(`${await servedSite(t)}sample-report.html`);
  const report = page.frameLocator("iframe");
  await report.getByRole("heading", { name: /blocked/i }).waitFor();
  await report.locator("button[data-line]").first().click();
  await report.locator(".source li").first().waitFor();
  const text = await report.locator("body").innerText();
  for (const expected of [/blocked/i, /regressed/, /src\/cart\.js/, /survived/]) assert.match(text, expected);
  assert.deepEqual(problems, []);
});
