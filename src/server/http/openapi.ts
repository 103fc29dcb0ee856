// The OpenAPI 3.1 document.

import { methodOf, OPERATIONS, type Operation } from "./operations.js";
import { ERROR } from "./responses.js";

const OF_ANY = {
  401: "The token is missing or wrong",
  403: "The Host or Origin is not allowed, or running code is not",
};
const OF_POSTS = {
  400: "Bad input. The error names the field",
  413: "Past the limit on bytes, pairs, files or time",
  415: "The body is not sent as application/json",
  429: "The queue is full. Retry-After says when to try again",
};

export const errorsOf = ({ request }: Operation): Record<string, string> => ({ ...OF_ANY, ...(request && OF_POSTS) });

const jsonOf = (name: string, example?: object): object => ({
  "application/json": { schema: { $ref: `#/components/schemas/${name}` }, example },
});

function describe(path: string, operation: Operation): object {
  const { summary, description, request, response } = operation;
  const errors = Object.entries({ ...errorsOf(operation), default: "Any other error" });
  return {
    operationId: path.slice(1),
    summary,
    description,
    requestBody: request && { required: true, content: jsonOf(request.name, request.example) },
    responses: {
      200: { description: summary, content: jsonOf(response.name) },
      ...Object.fromEntries(errors.map(([status, text]) => [status, { description: text, content: jsonOf("Error") }])),
    },
  };
}

export function openApi(version: string, needsToken: boolean): object {
  const operations = Object.entries(OPERATIONS);
  const bodies = operations.flatMap(([, { request, response }]) => (request ? [request, response] : [response]));
  return {
    openapi: "3.1.0",
    info: { title: "replaygate", version, description: "Evaluates tests. MCP is served at /mcp." },
    // Relative, so that it holds behind a proxy too.
    servers: [{ url: "." }],
    security: needsToken ? [{ token: [] }] : [],
    paths: Object.fromEntries(
      operations.map(([path, each]) => [path, { [methodOf(each).toLowerCase()]: describe(path, each) }]),
    ),
    components: {
      schemas: { ...Object.fromEntries(bodies.map(({ name, schema }) => [name, schema])), Error: ERROR },
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
    },
  };
}
