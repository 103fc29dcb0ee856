// A criterion as an assertion on a pair, with the question that the judge gets.
import type { Scope } from "../../core/assertion.js";
import { CallError } from "../../core/basics/errors.js";
import { hashValue } from "../../core/basics/hash.js";
import type { AdvisorCommand, TestJudges } from "../../core/ports.js";
import { sourceLines } from "../../formats/tool-reports/stryker-report.js";
import type { Exhibit } from "../judge/citations.js";
import { consult, type Question, verdictOfOpinion } from "../judge/consult.js";
import type { Criterion } from "./built-in-criteria.js";
import type { WeighedCheck } from "./combined-score.js";
import { type PairFile, pairFacts, profileFacts } from "./facts.js";
import type { Limits, Pair } from "./pair.js";

async function adviceOn(pair: Pair, command: AdvisorCommand, { ports, redactor }: Scope): Promise<string> {
  if (!ports.advisor) throw new CallError("an advisor needs Node");
  return ports.relativize(redactor.text(await ports.advisor(command, pair)));
}

/** All but the criterion is the same for each of a pair's calls. */
async function questionOn(
  pair: Pair,
  criterion: Criterion,
  runner: string | undefined,
  scope: Scope,
): Promise<Question> {
  const { advisor }: TestJudges = scope.judge ?? {};
  const { question, ratesSource = false } = criterion;
  const read = (path: string): PairFile => ({ path, text: pair.read(path) });
  const [source, tests] = [read(pair.source), pair.tests.map(read)];
  const material: Exhibit[] = [
    { label: `source ${source.path}`, text: source.text, citedAs: ratesSource ? source.path : undefined },
  ];
  // The numbers run on from one test file to the next, since an answer has only numbers to point with.
  let firstLine = 1;
  for (const { path, text } of tests) {
    material.push({ label: `tests ${path}`, text, firstLine, citedAs: ratesSource ? undefined : path });
    firstLine += sourceLines(text).length;
  }
  // As material, since it may quote the files: no line of it can then pass for an instruction or a verdict.
  if (advisor)
    material.push({ label: "facts from static analysis", text: await adviceOn(pair, advisor, scope), firstLine });
  return {
    material,
    facts: [...pairFacts(source, tests, runner), ...(advisor === undefined ? profileFacts(source) : [])],
    criterion: `${question}\nCite lines of the ${ratesSource ? "source" : "tests"}.`,
  };
}

export type CriterionCheck = WeighedCheck & { criterion: Criterion };

export function criterionCheck(criterion: Criterion, limits: Limits, runner: string | undefined): CriterionCheck {
  const { name, revision, wording, weight } = criterion;
  const { threshold, tolerance } = limits;
  // As a part of `combined-score` the check is placed a second time, and must not make a second call.
  let firstPath: string | undefined;
  return {
    id: `judge(${name})`,
    kind: "semantic",
    params: { threshold, wording },
    tolerance,
    // Any edit to the pair, even of a comment, asks the judge again, and one sample often moves by a point.
    toleratesFlip: true,
    weight,
    criterion,
    async check(given, scope, path) {
      const pair = { ...given, tests: given.judgedTests ?? given.tests };
      firstPath ??= path;
      const files = [pair.source, ...pair.tests].map((file) => [`file:${file}`, scope.ports.files.hash(file)]);
      const opinion = await consult(scope, {
        // A user's name may hold anything, and the path is redacted and unique.
        slot: `judge/${revision === undefined ? firstPath : name}`,
        inputs: { criterion: hashValue(scope.ports, { id: name, revision, wording }), ...Object.fromEntries(files) },
        likeness: pair.likeness,
        layout: hashValue(scope.ports, files),
        question: () => questionOn(pair, criterion, runner, scope),
      });
      return verdictOfOpinion(opinion, threshold);
    },
  };
}
