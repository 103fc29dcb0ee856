import { hashValue } from "../../core/basics/hash.js";
import { optional, reject, shape, text, type Validator } from "../../core/basics/validate.js";
import { fail, unevaluable } from "../../core/verdict.js";
import { consult } from "../judge/consult.js";
import { JUDGE_THRESHOLD, judgeOptions } from "../judge/judge.js";
import { blindSpot, guardedVerdict } from "../judge/shared-markers.js";
import { type AgentCheck, innerGlob, noneOrMore } from "./run.js";
import { sourcesOf } from "./text.js";

/** Criteria in this format speak of 1.0 and 0.5. A judge that answered 1 for the best would be read as 1 of 5. */
const SCALE = "Where these criteria give scores from 0 to 1, multiply by 5: 1.0 is 5, and 0.5 is 2.5.";
const EXAMPLES = "Judge the output alone. Each example shows what a good one looks like.";

const judgeKeys = shape({
  criteria: text,
  artifact: optional(innerGlob),
  golden: noneOrMore(text),
  ...judgeOptions.members,
});

export const judgeId = (name = "judge"): string => (name === "judge" ? name : `judge(${name})`);

export const judged: Validator<AgentCheck> = (value, where) => {
  const { criteria, artifact, golden, name, threshold = JUDGE_THRESHOLD, tolerance } = judgeKeys(value, where);
  const rubric = criteria.trim() || reject(`${where}.criteria`, "is empty. Say what a good result is.");
  return {
    id: judgeId(name),
    kind: "semantic",
    params: { rubric, threshold, artifact, golden },
    tolerance,
    reads: "stored",
    needsJudge: true,
    needsAgent: artifact === undefined,
    compares(run) {
      const text = sourcesOf(run, artifact)[0]?.text;
      return { truth: rubric, text: typeof text === "string" ? text : undefined };
    },
    async check(run, scope, path) {
      const [source, ...others] = sourcesOf(run, artifact);
      if (!source) return fail(`no file matches ${artifact}`);
      const { place, text: output } = source;
      if (typeof output !== "string") return output;
      if (!scope.judge) return unevaluable("no-evidence", "no judge is configured. Add one to evals.config.yaml");
      const hash = (input: unknown): string => hashValue(scope.ports, input);
      const opinion = await consult(scope, {
        slot: `judge/${path}`,
        inputs: { criteria: hash(rubric), output: hash(output), ...(golden.length > 0 && { golden: hash(golden) }) },
        blind: () => blindSpot(rubric, output, scope.redactor),
        question: () => ({
          criterion: [rubric, SCALE, ...(golden.length > 0 ? [EXAMPLES] : [])].join("\n"),
          material: [
            { label: "output", text: output, citedAs: artifact === undefined ? "output" : place },
            ...golden.map((example, index) => ({ label: `example ${index + 1}`, text: example })),
          ],
        }),
      });
      const read = { text: () => output, compared: run.compared };
      const verdict = guardedVerdict(opinion, threshold, { label: "rubric", text: rubric }, read, scope);
      if (verdict.status !== "pass" || others.length === 0) return verdict;
      const unread = `only ${place} was judged, of ${others.length + 1} files that match`;
      return { ...verdict, caveat: true, message: `${verdict.message}; ${unread}` };
    },
  };
};
