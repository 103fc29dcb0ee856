import assert from "node:assert/strict";
import { test } from "node:test";
import { ATTACHMENTS } from "./attachment.js";

test("a report can carry sources and outputs", () => assert.deepEqual(ATTACHMENTS, ["sources", "outputs"]));
