// The REST operations. The routes, the OpenAPI document and its page are all made from this table.

import { type Schema, schemaOf } from "../../core/basics/schema-of.js";
import { describeCriteria } from "../../features/evaluate/criteria.js";
import type { Caller } from "../job-process.js";
import { scoreRequest, scoreRequestOf } from "../score-request.js";
import type { Service } from "../service.js";
import { inlineRequest } from "../submission.js";
import { CRITERIA, ENVELOPE, HEALTH, SCORES } from "./responses.js";

export interface Operation {
  summary: string;
  description: string;
  /** With one it is a POST, and else a GET. */
  request?: { name: string; schema: Schema; example: object };
  response: { name: string; schema: Schema };
  answer(service: Service, body: unknown, caller: Caller): unknown;
}

export const methodOf = ({ request }: Operation): "GET" | "POST" => (request ? "POST" : "GET");

export const OPERATIONS: Readonly<Record<string, Operation>> = {
  "/health": {
    summary: "Whether the server is up",
    description: "It also says what the server allows, its limits and its load.",
    response: { name: "Health", schema: HEALTH },
    answer: (service) => service.health(),
  },
  "/criteria": {
    summary: "The judge's criteria",
    description: "The built-in ones, or those of the server's --criteria.",
    response: { name: "Criteria", schema: CRITERIA },
    answer: ({ settings, log }) => JSON.parse(log.redact(JSON.stringify(describeCriteria(settings.criteria)))),
  },
  "/evaluate": {
    summary: "Evaluate source and test pairs",
    description:
      "Gives the envelope of `replaygate evaluate`. A 200 is no verdict: read each evaluation's checks and error.",
    request: {
      name: "EvaluateRequest",
      schema: schemaOf(inlineRequest, "/evaluate"),
      example: {
        pairs: [
          {
            codeFileName: "src/trim.js",
            sourceCode: "export const trim = (text) => text.trim();",
            testCode:
              'import { test } from "node:test"; import { trim } from "./trim.js"; test("trims", () => { trim(" x "); });',
          },
        ],
      },
    },
    response: { name: "Envelope", schema: ENVELOPE },
    answer: (service, body, caller) => service.evaluate(body, caller),
  },
  "/score": {
    summary: "Score generated tests",
    description: "Runs each row's tests on its task's correct and buggy code. The server must allow running code.",
    request: {
      name: "ScoreRequest",
      schema: schemaOf(scoreRequest, "/score"),
      example: { rows: [{ task: "clamp", tests: "assert clamp(9, 1, 5) == 5" }] },
    },
    response: { name: "Scores", schema: SCORES },
    answer: (service, body, caller) => service.perform("score", scoreRequestOf(body, service.settings), caller),
  },
};
