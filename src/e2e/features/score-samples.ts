// One small task in each language, for the tests of scoring.
export const SIGN_PY = {
  id: "sign",
  language: "python",
  code: 'def sign(n):\n    if n is None:\n        raise TypeError("no number")\n    if n == 0:\n        return 0\n    return 1 if n > 0 else -1\n',
  bugs: [
    { id: "zero-is-positive", from: "return 0", to: "return 1" },
    { id: "never-negative", from: "else -1", to: "else 1" },
  ],
};

export const SIGN_JS = {
  id: "sign",
  language: "javascript",
  code: 'export function sign(n) {\n  if (n === null) throw new TypeError("no number");\n  if (n === 0) return 0;\n  return n > 0 ? 1 : -1;\n}\n',
  bugs: [
    { id: "zero-is-positive", from: "return 0", to: "return 1" },
    { id: "never-negative", from: ": -1", to: ": 1" },
  ],
};

export const THOROUGH_JS = `import assert from "node:assert/strict";
import { test } from "node:test";
import { sign } from "./solution.js";
test("signs", () => assert.deepEqual([sign(0), sign(-2), sign(3), sign(1e9)], [0, -1, 1, 1]));
test("positive", () => assert.ok(sign(0.5) > 0));
test("null", () => assert.throws(() => sign(null), TypeError));
`;

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
