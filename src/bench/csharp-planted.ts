// Damages random tests of C# checkouts, and counts how often the criterion for that damage notices.
// Arguments: FOLDER [TESTS-FOR-EACH-FAULT-AND-PROJECT [SEED]]
import { type Member, readUnit } from "../analysis/csharp/declarations.js";
import { type Framework, frameworkOf, testsIn } from "../analysis/csharp/tests.js";
import { csharpProjectsIn } from "./csharp-projects.js";
import { findingsIn, shuffled } from "./static-projects.js";

interface Victim {
  /** Its attributes and signature, and what is between its braces. */
  head: string;
  body: string;
  name: string;
  framework: Framework;
}

const EQUAL = { xunit: "Assert.Equal", nunit: "ClassicAssert.AreEqual", mstest: "Assert.AreEqual" };
const NOT_NULL = { xunit: "Assert.NotNull", nunit: "ClassicAssert.IsNotNull", mstest: "Assert.IsNotNull" };
/** By a pattern of its own, so that the rules do not choose what they are asked to find. */
const ASSERTING =
  /^[ \t]*(?:await )?(?:\w*Assert\.|[^;{}\n]*\.(?:Should\w*|Verify\w*)[(<])(?:[^;"{}]|"(?:[^"\\\n]|\\.)*")*;/gm;

const whole = ({ head, body }: Pick<Victim, "head" | "body">): string => `${head}{\n${body}\n}`;
const adding = (code: (it: Victim) => string) => (it: Victim) => whole({ ...it, body: `${code(it)}\n${it.body}` });
const instead = (code: (it: Victim) => string) => (it: Victim) =>
  whole({ head: it.head.replace(it.name, "Planted"), body: code(it) });

const FAULTS: Record<string, [criterion: string, damage: (victim: Victim) => string | undefined]> = {
  "assertions stripped": [
    "every-test-asserts",
    (it) => {
      const body = it.body.replace(ASSERTING, ";");
      return body === it.body || /Assert|Should|Verify|Expected/.test(it.head.replace(it.name, "") + body)
        ? undefined
        : whole({ ...it, body });
    },
  ],
  skipped: [
    "no-skipped-tests",
    (it) =>
      it.framework === "xunit"
        ? whole(it).replace(/(Fact|Theory)(?=[\],])/, '$1(Skip = "later")')
        : `[Ignore("later")] ${whole(it)}`,
  ],
  "constants compared": ["every-assertion-can-fail", adding((it) => `${EQUAL[it.framework]}(1, 1);`)],
  "compared with itself": [
    "every-assertion-can-fail",
    adding((it) => `var got = sut.Run(); ${EQUAL[it.framework]}(got, got);`),
  ],
  "early return": [
    "every-assertion-can-fail",
    (it) => (it.body.match(ASSERTING) ? adding(() => "return;")(it) : undefined),
  ],
  "not awaited": ["no-unawaited-assertions", adding(() => "act.Should().ThrowAsync<IOException>();")],
  "only existence checked": [
    "assertion-strength",
    instead((it) => `var got = sut.Run(1); ${NOT_NULL[it.framework]}(got);`),
  ],
  "only in a catch": [
    "no-conditional-assertions",
    instead((it) => `try { sut.Run(); } catch (IOException e) { ${EQUAL[it.framework]}("a", e.Message); }`),
  ],
  "a sleep added": ["no-sleeps", adding(() => "Thread.Sleep(500);")],
  copied: [
    "test-diversity",
    (it) => `${whole(it)}\n${whole({ ...it, head: it.head.replace(new RegExp(`${it.name}(?=\\s*[(<])`), "Planted") })}`,
  ],
};

function victimOf(test: Member, text: string): Victim | undefined {
  const [first, last] = [test.body[0], test.body.at(-1)];
  if (!first || !last || test.isExpression || text.slice(test.start, test.end).includes("#")) return undefined;
  const head = text.slice(test.start, text.lastIndexOf("{", first.start - 1));
  if (/Skip|Ignore|Explicit/.test(head)) return undefined;
  return { head, body: text.slice(first.start, last.end), name: test.name, framework: frameworkOf(test) as Framework };
}

const [folder, size = "20", seed = ""] = process.argv.slice(2);
const counts = new Map(Object.keys(FAULTS).map((fault) => [fault, { planted: 0, found: 0, inDoubt: 0 }]));
for (const { name, pairs } of csharpProjectsIn(folder)) {
  const tests = pairs.flatMap((pair) =>
    pair.tests.flatMap((path) => {
      const unit = readUnit(path, pair.read(path));
      return unit.status === "parsed" ? testsIn(unit).map((test) => ({ pair, path, test })) : [];
    }),
  );
  for (const [fault, [criterion, damage]] of Object.entries(FAULTS)) {
    const count = counts.get(fault) as { planted: number; found: number; inDoubt: number };
    const goal = count.planted + Number(size);
    for (const { pair, path, test } of shuffled(tests, (it) => `${seed}${fault}${it.path}${it.test.offset}`)) {
      if (count.planted === goal) break;
      const text = pair.read(path);
      const victim = victimOf(test, text);
      const damaged = victim && damage(victim);
      if (!victim || damaged === undefined || damaged === whole(victim)) continue;
      const read = (each: string): string =>
        each === path ? text.slice(0, test.start) + damaged + text.slice(test.end) : pair.read(each);
      const [before, after] = [pair.read, read].map((it) =>
        findingsIn([{ ...pair, tests: [path], read: it }], criterion),
      );
      const isFound = (after?.findings.length ?? 0) > (before?.findings.length ?? 0);
      const isInDoubt = (after?.inDoubt ?? 0) > (before?.inDoubt ?? 0);
      count.planted++;
      count.found += Number(isFound);
      count.inDoubt += Number(isInDoubt);
      if (!isFound) console.error(`${isInDoubt ? "in doubt" : "missed"}: ${fault}, ${name}/${path} ${test.name}`);
    }
  }
}
console.table(Object.fromEntries(counts));
