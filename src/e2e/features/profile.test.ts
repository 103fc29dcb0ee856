import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "../support/project.js";
import { REPO } from "../support/shared-data.js";

test("profile prints what the manual shows, and the same facts as JSON", async (t) => {
  const manual = readFileSync(join(REPO, "docs/profile.md"), "utf8");
  const [source, output] = Array.from(manual.matchAll(/^```\w*\n(.*?)^```/gms), (match) => match[1]);
  const p = project(t, { "package.json": {}, "src/price.ts": source });
  const command = "profile src/price.ts";
  assert.equal(`$ replaygate ${command}\n${(await p.expect(0, command)).stdout}`, output);
  assert.deepEqual(JSON.parse((await p.expect(0, `${command} --format json`)).stdout), {
    formatVersion: 1,
    path: "src/price.ts",
    archetype: "io",
    basisPaths: 3,
    functions: [{ name: "price", line: 1, exported: true, async: true, parameters: 2, complexity: 3 }],
    errors: [{ how: "reject", class: "RangeError", line: 2, function: "price", caught: false }],
    boundaries: [
      { kind: "network", name: "fetch", line: 3 },
      { kind: "environment", name: "process.env.SHOP_URL", line: 3 },
    ],
  });
});

test("profile redacts the names that it prints", async (t) => {
  const p = project(t, {
    "package.json": {},
    ".env": "SHOP_TOKEN=plain_words_only\n",
    "a.js": 'export default { "ann@shop-mail.org"() {}, plain_words_only() {} };',
  });
  for (const format of ["pretty", "json"]) {
    const { stdout } = await p.expect(0, `profile a.js --format ${format}`);
    assert.doesNotMatch(stdout, /ann@|plain_words/);
    assert.equal(stdout.match(/\[redacted:/g).length, 2);
  }
});

const REFUSED = [
  ["profile", /\. is a folder\. Name one source file/],
  ["profile src", /src is a folder/],
  ["profile gone.ts", /gone\.ts: there is no such file/],
  ["profile src/a.rb", /src\/a\.rb is not JavaScript.* or /],
  ["profile src/video.ts", /src\/video\.ts: .*UTF-8/],
  ["profile src/zeros.js", /src\/zeros\.js holds binary data/],
  ["profile src/open.ts", /src\/open\.ts:2:9: the code cannot be read: a string is not closed\./],
  ["profile src/open.ts --format html", /--format/],
];

for (const [command, message] of REFUSED) {
  test(`${command} is refused`, async (t) => {
    const p = project(t, {
      "src/a.rb": "a",
      "src/video.ts": Buffer.from([0x47, 0xff, 0xc0, 0x11, 0x80]),
      "src/zeros.js": "\u0001abc\0defgh\n",
      "src/open.ts": "\nlet a = 'b",
    });
    const { stdout, stderr } = await p.expect(2, command);
    assert.match(stderr, message);
    assert.equal(stdout, "");
  });
}
