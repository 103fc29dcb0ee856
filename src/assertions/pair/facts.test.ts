import assert from "node:assert/strict";
import { test } from "node:test";
import { pairFacts } from "./facts.js";

const PAIRS = [
  [
    ["a.ts", 'import z from "zod/v4"; import "./b.js"; import "#c"; import "@/d";'],
    ["a.test.js", 'import { it } from "vitest"; require("@scope/pkg/deep"); import "give it a five";'],
    undefined,
    /TypeScript and JavaScript\..* is vitest\..*source imports zod\. The tests import @scope\/pkg, vitest\.$/,
  ],
  [["a.js", ""], ["a.test.js", ""], "node", /^The language is JavaScript\..* is node:test\.[^.]*\.$/],
  [
    ["a.py", "import os, httpx as h\nfrom . import b"],
    ["test_a.py", "from unittest.mock import patch\nimport pytest"],
    undefined,
    /Python\..* is pytest\..*imports httpx, os\. The tests import pytest, unittest\.$/,
  ],
  [
    ["A.cs", "using (var a = b) {}"],
    ["ATests.cs", "using Moq;\nusing Xunit;"],
    "dotnet",
    /C#\..* is xUnit\..*offers\. The tests import Moq, Xunit\.$/,
  ],
  [["a.rb", 'require("x")'], ["a_spec.rb", ""], undefined, /^$/],
];
for (const [source, tests, runner, pattern] of PAIRS) {
  test(`the facts of ${source[0]}`, () => {
    const file = ([path, text]) => ({ path, text });
    assert.match(pairFacts(file(source), [file(tests)], runner).join(" "), pattern);
  });
}
