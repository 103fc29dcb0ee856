import assert from "node:assert/strict";
import { test } from "node:test";
import { CART_TEST, resultNamed, smallLibrary } from "../support/small-library.js";

test("tests get the variables that the command started with, and none that a suite loaded from .env", async (t) => {
  const check = `test("has its own variables", () => {
    const { LOADED, LOCAL, EXPORTED, SET } = process.env;
    assert.deepEqual([LOADED, LOCAL, EXPORTED, SET], [undefined, undefined, "two", "four"]);
  });\n`;
  const p = smallLibrary(
    t,
    {},
    {
      "test/cart.test.js": CART_TEST + check,
      ".env": "LOADED=one\nEXPORTED=two\n",
      ".env.local": "LOCAL=three\n",
      "bot.suite.js": `import * as r from "replaygate";
        process.loadEnvFile(".env");
        process.loadEnvFile(".env.local");
        process.env.SET = "four";
        export default { name: "bot", assertions: [r.contains("a")], cases: [{ id: "a", output: "a" }] };`,
    },
  );
  await p.expect(0, "record", { EXPORTED: "two" });
  assert.equal(resultNamed(await p.report(1), "tests-pass").status, "pass");
});
