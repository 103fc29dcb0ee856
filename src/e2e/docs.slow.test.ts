// The manual's examples that need Stryker or Python, or take seconds.
import { test } from "node:test";
import { BLOCKS } from "./docs-blocks.js";
import { register } from "./docs-pages.js";

register(
  test,
  BLOCKS.filter(({ isSlow }) => isSlow),
);
