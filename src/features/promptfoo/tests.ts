// Gathers a configuration's tests from its files and scenarios, and gives each its defaults and its own variables.
import { posix } from "node:path";
import { within } from "../../core/basics/errors.js";
import { isRecord } from "../../core/basics/json.js";
import { readJsonLines } from "../../formats/json-lines.js";
import { testsInCsv } from "./csv.js";
import {
  cannot,
  isReference,
  listed,
  type Move,
  matching,
  orElse,
  reading,
  remarkOnOthers,
  type Settings,
  targetOf,
  withoutRefs,
} from "./move.js";
import { isScript } from "./runtime/files.js";

/** Tests that could not be read. A case takes their place, so that the suite is not green without them. */
export interface LostTests {
  what: string;
  why: string;
}

const TEST_KEYS =
  "description vars assert options threshold metadata provider providers prompts providerOutput assertScoringFunction".split(
    " ",
  );

const MOST_COMBINATIONS = 10_000;

/** Gives a list in which each reference to a JSON or YAML file is replaced by the items in it. */
export function itemsOf(move: Move, given: unknown): Settings[] {
  return listed(given).flatMap((item) => {
    if (!isReference(item)) return Array.isArray(item) ? itemsOf(move, item) : [item as Settings];
    return matching(move, targetOf(item)[0]).flatMap((file) => {
      const data = withoutRefs(move.files.data(file), move.files);
      return typeof data === "object" ? itemsOf(move, data) : cannot(`${file} is not JSON or YAML`);
    });
  });
}

/** What git ignores may be private, such as a table of real customers, and the suite is committed. */
function refuseIfIgnored(move: Move, file: string): void {
  if (move.isIgnored(file)) cannot(`git ignores ${file}, so it is not copied into a suite that is committed`);
}

function testsInFile(move: Move, file: string): unknown[] {
  if (!/\.(?:csv|jsonl|json|ya?ml)$/.test(file)) cannot("save them as CSV, JSON Lines, JSON or YAML");
  refuseIfIgnored(move, file);
  const data = move.files.data(file);
  if (typeof data !== "string") return listed(withoutRefs(data, move.files));
  return within(file, () => (file.endsWith(".csv") ? testsInCsv(data) : readJsonLines(data).map(({ value }) => value)));
}

/** `folder` is where a test's files of variables lie. */
function readTest(move: Move, given: unknown, folder: string): Settings {
  const test = isRecord(given) ? (given as Settings) : cannot("a test must be an object");
  remarkOnOthers(move, test, TEST_KEYS, "The test key");
  for (const name of Object.keys(isRecord(test.vars) ? test.vars : {}))
    if (/^(?:_+expected\d*|assert)$/i.test(name))
      move.remarks.add(`"${name}" is a variable and checks nothing, as in promptfoo.`);
  const varFiles = isRecord(test.vars)
    ? []
    : listed(test.vars).map((each) => posix.join(folder, targetOf(String(each))[0]));
  for (const file of varFiles.flatMap(move.glob)) refuseIfIgnored(move, file);
  const vars =
    varFiles.length > 0
      ? itemsOf(
          move,
          varFiles.map((file) => `file://${file}`),
        )
      : [test.vars];
  return { ...test, vars: Object.assign({}, ...vars), assert: itemsOf(move, test.assert) };
}

function readTests(move: Move, given: unknown, lost: LostTests[], folder = "", open: string[] = []): Settings[] {
  return listed(given).flatMap((item) => {
    const source = isRecord(item) ? item.path : item;
    function read(): Settings[] {
      if (typeof source !== "string") return [readTest(move, item, folder)];
      const [pattern] = targetOf(source);
      if (/^\w+:\/\//.test(pattern)) cannot("they are not in a file. Save them as CSV");
      if (isScript(pattern)) cannot("code makes them, and init runs none");
      return matching(move, pattern).flatMap((file) => {
        if (open.includes(file)) cannot(`${file} names itself`);
        return readTests(move, testsInFile(move, file), lost, posix.dirname(file), [...open, file]);
      });
    }
    return orElse(read, (why) => {
      lost.push({ what: typeof source === "string" ? `the tests in ${source.replace(/\?.*/, "")}` : "a test", why });
      return [];
    });
  });
}

/** The later test's settings count, and the assertions of both. */
const merged = (first: Settings, second: Settings): Settings => ({
  ...first,
  ...Object.fromEntries(Object.entries(second).filter(([, value]) => value !== undefined && value !== null)),
  vars: { ...first.vars, ...second.vars },
  options: { ...first.options, ...second.options },
  metadata: { ...first.metadata, ...second.metadata },
  assert: [...(first.assert ?? []), ...(second.assert ?? [])],
});

/** A list of texts, or a glob, makes one test for each value. */
function combinations(move: Move, { vars, options }: Settings): Settings[] {
  function loaded(value: unknown): unknown {
    if (!isReference(value) || isScript(targetOf(value)[0])) return value;
    if (/\.(?:pdf|mp[34]|wav|webm|ogg|mov|m4a|flac|svg|bmp)$/i.test(value)) cannot(`${value} is not text or an image`);
    return reading(move, "variable", targetOf(value)[0]);
  }
  function choices(value: unknown): unknown[] {
    if (options.disableVarExpansion) return [value];
    if (isReference(value) && value.includes("*"))
      return matching(move, targetOf(value)[0]).map((file) => `file://${file}`);
    return Array.isArray(value) && typeof value[0] === "string" ? value : [value];
  }
  return Object.entries(vars).reduce<Settings[]>(
    (sets, [name, value]) => {
      const values = choices(value).map(loaded);
      if (sets.length * values.length > MOST_COMBINATIONS) cannot("its lists of variables make too many cases");
      return sets.flatMap((set) => values.map((each) => ({ ...set, [name]: each })));
    },
    [{}],
  );
}

export function testsOf(move: Move, config: Settings): { tests: Settings[]; lost: LostTests[] } {
  const lost: LostTests[] = [];
  const defaults = within("defaultTest", () => readTest(move, itemsOf(move, config.defaultTest)[0] ?? {}, ""));
  const orOne = (given: unknown): Settings[] => (listed(given).length > 0 ? readTests(move, given, lost) : [{}]);
  const inScenarios = within("scenarios", () => itemsOf(move, config.scenarios)).flatMap((scenario) => {
    const tests = orOne(scenario.tests);
    return readTests(move, scenario.config, lost).flatMap((data) =>
      tests.map((test) => merged({ description: scenario.description, ...data }, test)),
    );
  });
  const own = config.scenarios || config.redteam ? readTests(move, config.tests, lost) : orOne(config.tests);
  const tests = [...own, ...inScenarios].flatMap((each) => {
    const test = merged({ ...defaults, description: undefined }, each);
    return orElse(
      () => combinations(move, test).map((vars) => ({ ...test, vars })),
      (why): Settings[] => [{ ...test, vars: {}, unusable: why }],
    );
  });
  return { tests, lost };
}
