// The manual's examples that need Stryker or Python, or take seconds.
import { test } from "node:test";
import { BLOCKS } from "./blocks.js";
import { register } from "./pages.js";

register(
  test,
  BLOCKS.filter(({ isSlow }) => isSlow),
);
