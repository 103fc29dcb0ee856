// What is done with each fenced block of the manual. docs.test.ts fails on a block that is in none of these lists.
import { AGENTS } from "./agents.js";
import { APPS } from "./apps.js";
import { OUTPUT_SUITES } from "./output-suites.js";
import { PULL_REQUESTS } from "./pull-requests.js";
import { TEST_SUITES } from "./test-suites.js";

export const BLOCKS = [...OUTPUT_SUITES, ...APPS, ...PULL_REQUESTS, ...TEST_SUITES, ...AGENTS];
