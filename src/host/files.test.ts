import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { project } from "../e2e/support/project.js";
import { createFiles } from "./files.js";

const CONTENTS = {
  "plain text": "const a = 1;\n",
  "CRLF and a byte order mark": "\ufeffconst é = 1;\r\n",
  "bytes that are not UTF-8": Buffer.from([0x61, 0xe9, 0x0d, 0x0a]),
  "a zero byte": "a\0\r\n",
  nothing: "",
};

describe("a file that is read as text", () => {
  for (const [title, content] of Object.entries(CONTENTS)) {
    test(`keeps the hash that it had then, with ${title}`, (t) => {
      const { root } = project(t, {});
      writeFileSync(join(root, "a.js"), content);
      const [expected, files] = [createFiles(root).hash("a.js"), createFiles(root)];
      assert.equal(files.text("a.js"), content.toString());
      assert.equal(files.wasEdited("a.js", false), false);
      const unhashed = createFiles(root);
      unhashed.text("a.js");
      writeFileSync(join(root, "a.js"), "edited since");
      assert.deepEqual([unhashed.wasEdited("a.js", true), unhashed.hash("a.js")], [true, expected]);
    });
  }

  test("stays absent if it was absent", (t) => {
    const { root } = project(t, {});
    const files = createFiles(root);
    assert.equal(files.text("a.js"), undefined);
    writeFileSync(join(root, "a.js"), "new");
    assert.deepEqual(
      [files.text("a.js"), files.hash("a.js"), files.wasEdited("a.js", true)],
      [undefined, "absent", true],
    );
  });
});

test("a glob of names in braces matches just those", (t) => {
  const { root } = project(t, { "test/a.snap": "", "test/b/a.snap": "", "test/ab.snap": "" });
  assert.deepEqual(createFiles(root).glob(["test/{b/a.snap,a.snap,c.snap}"]), ["test/a.snap", "test/b/a.snap"]);
});
