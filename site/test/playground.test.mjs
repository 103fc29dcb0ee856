import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "./browser.mjs";
import { servedSite } from "./served.mjs";

const FIELD = "field-constraint(refund) structural";

test("the playground", async (t) => {
  const { page, problems } = await openPage(t);
  await page.goto(`${await servedSite(t)}playground.html`);

  /** Once the newest edit is played: the exit code, then each row that is no plain pass. */
  const gate = () =>
    page.locator("#results[aria-busy=false]").evaluate((results) => {
      const partsOf = (row) => [".assertion", ".kind", ".state"].map((part) => row.querySelector(part).textContent);
      const rows = results.querySelector("#problem").hidden ? [...results.querySelectorAll("li")].map(partsOf) : [];
      const news = rows.filter(([, , state]) => state !== "pass").map((parts) => parts.join(" "));
      return [document.getElementById("exit-code").textContent, ...news];
    });
  const expectGate = async (...expected) => assert.deepEqual(await gate(), expected);
  const choose = (value) => page.locator(`.presets [value=${value}]`).check();
  const edit = async (id, from, to) => page.fill(id, (await page.inputValue(id)).replace(from, to));

  await t.test("a regression blocks, and stops blocking as one types", async () => {
    await expectGate("exit 1", `${FIELD} regressed: pass → fail`);
    assert.match(await page.textContent("#results li.blocking"), /may be noise/);
    assert.match(await page.textContent("#terminal"), /^Changes that block\n.*BLOCKED: 1 regression \(4 pass/s);
    await page.locator("#output").evaluate((box) => {
      box.focus();
      box.setSelectionRange(box.value.indexOf("400"), box.value.indexOf("400") + 3);
    });
    await page.keyboard.type("99.5");
    await expectGate("exit 0");
  });

  await t.test("an accepted failure is known, blocks under --strict, and can be fixed", async () => {
    await page.click("#reset");
    await page.click("#accept");
    await expectGate("exit 0", `${FIELD} regressed: pass → fail`);
    assert.match(await page.textContent("#baseline"), /"field-constraint\(refund\)": [^}]*"status": "fail"/);
    await page.check("#strict");
    await expectGate("exit 1", `${FIELD} known: fail`);
    await edit("#output", "400", "40");
    await expectGate("exit 0", `${FIELD} fixed: fail → pass`);
  });

  await t.test("a loosened or removed assertion blocks", async () => {
    await choose("loosened");
    await expectGate("exit 1", `${FIELD} changed: pass`);
    await page.click("#accept");
    await edit("#assertions", "  - type: no-pii\n", "");
    await expectGate("exit 1", "no-pii heuristic removed: pass → gone");
  });

  await t.test("an unevaluable result is exit 3, and cannot be accepted", async () => {
    const rows = ["has-fields(answer,refund) structural", FIELD].map(
      (id) => `${id} regressed: pass → unevaluable (malformed)`,
    );
    await choose("unevaluable");
    await expectGate("exit 3", ...rows);
    await page.click("#accept");
    await expectGate("exit 3", ...rows);
    await page.check("#allow-unevaluable");
    await expectGate("exit 0", ...rows);
  });

  await t.test("the recording is redacted, and no-pii still fails", async () => {
    await choose("redaction");
    await expectGate("exit 1", "no-pii heuristic regressed: pass → fail");
    assert.match(await page.innerText("#recording"), /card \[redacted:card\]\. We wrote to \[redacted:email\]/);
    assert.deepEqual(await page.locator("#recording-gist mark").allInnerTexts(), [
      "[redacted:card]",
      "[redacted:email]",
    ]);
    assert.doesNotMatch(await page.textContent("#results"), /4242 4242|ann@/);
  });

  await t.test("the audit notices more with a further assertion, here as JSON", async () => {
    await choose("audit");
    await expectGate("exit 0");
    assert.match(await page.innerText("#audit"), /drop-field: 0 of 3 noticed/);
    assert.match(await page.innerText("#audit-gist"), /^WEAK: .* 4 of 13 /);
    await page.fill("#assertions", '[{"type": "is-json"}, {"type": "has-fields", "paths": ["answer", "refund"]}]');
    await expectGate("exit 0", "has-fields(answer,refund) structural added: pass");
    assert.match(await page.innerText("#audit"), /drop-field: 2 of 3 noticed/);
  });

  await t.test("a judge is unevaluable", async () => {
    await choose("audit");
    await page.fill("#assertions", "- type: is-json\n- { type: judge, rubric: Polite, name: tone }");
    await expectGate("exit 3", "judge(tone) semantic added: unevaluable (call-failed)");
  });

  await t.test("bad input is exit 2 with the library's message, and no verdict stays in sight", async () => {
    await choose("bad-input");
    const cases = [
      [await page.inputValue("#assertions"), /"maxx".*"max"/],
      ["assertions: [{ type: is-json }", /line 1/],
      ["assertions: []", /it has no assertions/],
      ["", /holds no document/],
      ["run: echo", /"run"/],
      ['- { type: matches, pattern: "(" }', /pattern/],
    ];
    for (const [text, message] of cases) {
      await page.fill("#assertions", text);
      await expectGate("exit 2");
      assert.match(await page.innerText("#problem"), message);
    }
    assert.equal(await page.isVisible("#verdicts"), false);
    assert.equal(await page.isDisabled("#accept"), true);
  });

  await t.test("markup stays text", async () => {
    const markup = "<img src=x>";
    await page.fill("#output", JSON.stringify({ [markup]: 1 }));
    await page.fill("#assertions", JSON.stringify([{ type: "has-fields", paths: [`["${markup}"]`] }]));
    await page.click("#accept");
    await gate();
    for (const id of ["verdicts", "terminal", "recording", "baseline", "audit"])
      assert.ok((await page.textContent(`#${id}`)).includes(markup), id);
    await page.fill("#assertions", `- type: ${markup}`);
    await expectGate("exit 2");
    assert.ok((await page.innerText("#problem")).includes(markup));
    assert.equal(await page.locator("main img").count(), 0);
  });

  await t.test("a runaway pattern is stopped, and the baseline outlasts it", async () => {
    await choose("audit");
    await page.fill("#output", `${"a".repeat(60)}!`);
    await page.fill("#assertions", '- { type: matches, pattern: "^(a+)+$" }');
    await expectGate("no exit code");
    assert.match(await page.innerText("#problem"), /no result after 3 seconds/);
    await page.fill("#assertions", "- type: is-json");
    await expectGate("exit 1", "is-json structural regressed: pass → fail");
  });

  await t.test("a link opens its preset, from disk too, and the arrow keys choose another", async () => {
    await page.goto(`${new URL("../dist/playground.html", import.meta.url)}?preset=loosened`);
    await expectGate("exit 1", `${FIELD} changed: pass`);
    await page.press("input[value=loosened]", "ArrowLeft");
    await expectGate("exit 1", `${FIELD} regressed: pass → fail`);
  });

  assert.deepEqual(problems, []);
});
