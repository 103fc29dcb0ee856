// A request to evaluate inline pairs, checked before any file is written.
import { posix } from "node:path";
import type { Language } from "../analysis/language.js";
import { LANGUAGES, languageOf, namesOf, strictLanguageOf } from "../analysis/languages.js";
import { groupBy, shorten } from "../core/basics/text.js";
import * as v from "../core/basics/validate.js";
import { ALL_RUNNERS } from "../tools/runner-names.js";
import { refuse } from "./refusal.js";
import type { Settings } from "./settings.js";

/** Paths are relative, and stay below their folder. */
export interface Submission {
  files: [path: string, content: string][];
  pairs: { source: string; tests: string[] }[];
  mutation: boolean;
  coverage: boolean;
  runner: string | undefined;
}

const MOST_FILES = 200;
const LONGEST_PATH = 200;
/** No first dot, so no `..`, `.env` or `.git`. No first hyphen, which a tool would read as a flag. */
const PLAIN_NAME = /^(?![.\- ])[\p{L}\p{M}\p{N}_.\-@+$()[\] ]+(?<![. ])$/u;
const RESERVED = /^(?:node_modules$|(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$))/i;

const filePath = v.refine(v.text, (given, where) => {
  const path = given.replaceAll("\\", "/").replace(/^\.\//, "");
  const isPlain = (name: string): boolean => PLAIN_NAME.test(name) && !RESERVED.test(name);
  if (Buffer.byteLength(path) > LONGEST_PATH || !path.split("/").every(isPlain))
    v.reject(where, `must be a plain relative path of at most ${LONGEST_PATH} bytes, such as "src/cart.ts".`);
  return strictLanguageOf(path) ? path : v.reject(where, `must name a ${namesOf(LANGUAGES)} file.`);
});

const inlinePair = v.shape({
  codeFileName: v.described("The source's path, such as src/cart.ts. JavaScript, TypeScript, Python or C#", filePath),
  sourceCode: v.described("The text of the source", v.text),
  testCode: v.described("The text of its test file", v.text),
  testFileName: v.optional(
    v.described("The test's path. Default: beside the source, such as src/cart.test.ts", filePath),
  ),
});

const inlineOptions = v.shape({
  mutation: v.optional(v.described("Run mutation testing. The server must allow running code", v.flag)),
  coverage: v.optional(v.described("Run the tests and measure coverage. The server must allow running code", v.flag)),
  testRunner: v.optional(v.described("Default: by what the tests import", v.oneOf(ALL_RUNNERS))),
});

/** Clients of unit-test-evaluator send an empty summary of coverage. */
const noFigures = v.refine(
  v.record,
  (figures, where) =>
    Object.keys(figures).length === 0
      ? undefined
      : v.reject(
          where,
          "holds figures that cannot be checked against the files. Set options.coverage to measure them.",
        ),
  { properties: {}, additionalProperties: false },
);

/** `submissionOf` checks each file, once it knows that there are not too many. */
const filesByPath = v.withSchema(v.mapOf(v.anyText).schema, v.record);

export const inlineRequest = v.shape({
  pairs: v.someOf(inlinePair),
  files: v.optional(v.described("Further code that the pairs import, as text by path", filesByPath)),
  coverage: v.optional(v.described("Only an empty summary is taken", v.shape({ summary: v.optional(noFigures) }))),
  options: v.optional(inlineOptions),
});

/** Beside the source, where a test's `./cart` finds it. */
function usualTestName(source: string): string {
  const { dir, name, ext } = posix.parse(source);
  return posix.join(dir, (languageOf(source) as Language).testFileName(name, ext));
}

interface Sent {
  path: string;
  content: string;
  field: string;
}

/** As a disk that ignores case would see them. */
const foldedOf = ({ path }: Sent): string => path.normalize("NFD").toLowerCase();

function checkApart(files: readonly Sent[]): void {
  const seen = new Map<string, Sent>();
  for (const file of files) {
    const twin = seen.get(foldedOf(file));
    if (twin && (twin.path !== file.path || twin.content !== file.content))
      v.reject(file.field, `gives "${file.path}", which ${twin.field} gives too. Name each file once.`);
    seen.set(foldedOf(file), file);
  }
  for (const file of files) {
    for (let folder = posix.dirname(foldedOf(file)); folder !== "."; folder = posix.dirname(folder)) {
      if (seen.has(folder)) v.reject(file.field, `lies in "${folder}", which is a file.`);
    }
  }
}

export function refuseCode(field: string): never {
  const message = `${field} would run the code that was sent, and this server was started without --allow-code.`;
  return refuse("not-allowed", message, field);
}

export function submissionOf(body: unknown, { limits, allowCode }: Settings): Submission {
  const { pairs: given, files = {}, options } = inlineRequest(v.record(body, "body"), "");
  const extra = Object.entries(files);
  if (given.length > limits.pairs) refuse("too-large", `pairs has more than ${limits.pairs}. Send fewer.`, "pairs");
  if (extra.length > MOST_FILES) refuse("too-large", `files has more than ${MOST_FILES}. Send fewer.`, "files");
  const runs = (["mutation", "coverage"] as const).find((part) => options?.[part]);
  if (runs && !allowCode) refuseCode(`options.${runs}`);

  const pairs = given.map(({ codeFileName: path, sourceCode, testCode, testFileName }, at) => {
    const source = { path, content: sourceCode, field: `pairs[${at}].codeFileName` };
    const test = { path: testFileName ?? usualTestName(path), content: testCode, field: `pairs[${at}].testFileName` };
    return test.path === path ? v.reject(test.field, "cannot be the source itself.") : { source, test };
  });
  const helpers = extra.map(([name, content]) => {
    const field = `files[${JSON.stringify(shorten(name, 80))}]`;
    return { path: filePath(name, field), content: v.anyText(content, field), field };
  });
  const all = [...pairs.flatMap(({ source, test }) => [source, test]), ...helpers];
  checkApart(all);
  return {
    files: all.map(({ path, content }) => [path, content]),
    pairs: [...groupBy(pairs, ({ source }) => source.path)].map(([source, same]) => ({
      source,
      tests: [...new Set(same.map(({ test }) => test.path))],
    })),
    mutation: options?.mutation ?? false,
    coverage: options?.coverage ?? false,
    runner: options?.testRunner,
  };
}
