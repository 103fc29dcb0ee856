// A small library behind a barrel, whose tests are named by feature and not by source.
import { gitProject } from "../support/git-project.js";

export const APP = `const LIMIT = 100;

export function greet(name) {
  if (name === "") {
    return "Hello, stranger";
  }
  return \`Hello, \${name}\`;
}

export function discount(total) {
  if (total > LIMIT) {
    return total - 10;
  }
  return total;
}
`;

/** The text of a test file with one test, which imports these names from the barrel. */
export const testOf = (names, title, actual, expected, from = "../index.js") => `import assert from "node:assert";
import { test } from "node:test";
import { ${names} } from "${from}";
test("${title}", () => assert.deepStrictEqual(${actual}, ${expected}));
`;

const FILES = {
  "package.json": { type: "module", scripts: { test: "node --test" } },
  "index.js": 'export * from "./lib/app.js";\n',
  "lib/app.js": APP,
  "test/welcome.test.js": testOf("greet", "welcomes", '[greet(""), greet("Al")]', '["Hello, stranger", "Hello, Al"]'),
  "test/pricing.test.js": testOf("discount", "takes ten off", "[discount(100), discount(101)]", "[100, 91]"),
};

/** Gives a function that makes a committed copy of the project with its recordings and baseline, which are made once. */
export function acceptedFacade(suite, more = {}) {
  const files = {
    ...FILES,
    ...more,
    "unit.suite.json": { name: "unit", pairs: "auto", advisory: ["heuristic"], ...suite },
  };
  let store = null;
  async function record(t) {
    const first = gitProject(t, files);
    await first.expect(0, "record");
    await first.expect(0, "run --update-baseline");
    return Object.entries(first.store()).map(([path, text]) => [`.m2aitestkit/${path}`, text]);
  }
  return async (t) => {
    store ??= record(t);
    const app = gitProject(t, { ...files, ...Object.fromEntries(await store) });
    app.commit();
    /** Records, and gives the calls that were made, each as `case slot`. */
    async function recordCalls(flags = "") {
      const before = app.store();
      await app.expect(0, `record ${flags}`.trim());
      const slotsOf = (text = "{}") => JSON.parse(text).slots ?? {};
      const changed = Object.entries(app.store()).flatMap(([path, text]) =>
        Object.entries(slotsOf(text))
          .filter(([slot, now]) => JSON.stringify(now) !== JSON.stringify(slotsOf(before[path])[slot]))
          .map(([slot]) => `${JSON.parse(text).case} ${slot}`),
      );
      return changed.sort();
    }
    return Object.assign(app, { recordCalls });
  };
}

/** `case assertion` for each change that blocks. */
export const blocking = (report) =>
  report.diff
    .filter(
      ({ change, to, advisory }) => !advisory && (change === "regressed" || (change === "added" && to === "fail")),
    )
    .map((entry) => `${entry.case} ${entry.assertion}`);
