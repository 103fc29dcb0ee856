import assert from "node:assert/strict";
import { test } from "node:test";
import { CallError } from "./basics/errors.js";
import { verdictOfError } from "./error-verdict.js";
import { unevaluable } from "./verdict.js";

const scope = { ports: { relativize: (text) => text }, redactor: { text: (text) => text.replace("secret", "[x]") } };

test("an error names what threw it, and is redacted", () =>
  assert.deepEqual(
    verdictOfError(new Error("a secret"), "parse()", scope),
    unevaluable("threw", "parse() threw: a [x]"),
  ));

test("a call's error keeps its own cause", () =>
  assert.deepEqual(verdictOfError(new CallError("late", "timeout"), "parse()", scope), unevaluable("timeout", "late")));
