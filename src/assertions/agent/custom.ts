// The builder's `check(name, fn)`.
import type { Check } from "../../core/assertion.js";
import { errorMessage, isCallError } from "../../core/basics/errors.js";
import { toJson } from "../../core/basics/json.js";
import { callable, optional, shape, text, type Validator } from "../../core/basics/validate.js";
import { verdictOfError } from "../../core/error-verdict.js";
import type { Unevaluable } from "../../core/verdict.js";
import type { AgentToolCall } from "../../formats/agents/facts.js";
import { type CustomVerdict, custom, version } from "../output/custom.js";
import { type Output, outputOf } from "../output/output.js";
import { type AgentCheck, type AgentRun, anyGlob, unreported } from "./run.js";

/** What a check sees: the workspace as the agent left it, or in a structural eval the repository. */
export interface EvalContext {
  /** An absolute path. */
  readonly root: string;
  /** The agent's final answer. */
  readonly stdout: string;
  readonly toolCalls: AgentToolCall[];
  /** The text of the first file that matches. */
  read(pattern: string): string | null;
  /** Sorted absolute paths. */
  glob(pattern: string): string[];
}

type Answer = boolean | readonly [passed: boolean, message: string] | CustomVerdict;
export type EvalCheck = (context: EvalContext) => Answer | PromiseLike<Answer>;

/** `gaps` gets whatever the function asked for and the recording lacks, since the function may catch any error. */
function contextOf(run: AgentRun, folder: () => string, gaps: Unevaluable[]): EvalContext {
  const { files, answer, toolCalls } = run;
  function known(given: string | Unevaluable | undefined): string {
    if (typeof given === "object") gaps.push(given);
    return typeof given === "string" ? given : "";
  }
  function matching(given: string): string[] {
    const isAbsolute = /^(?:\/|[a-z]:)/i.test(given);
    const pattern = isAbsolute ? given.replaceAll("\\", "/").replace(`${folder().replaceAll("\\", "/")}/`, "") : given;
    const { paths, gap } = files.match(anyGlob(pattern, "the path"));
    known(gap);
    return paths;
  }
  return {
    get root() {
      known(files.gap());
      return folder();
    },
    get stdout() {
      return known(answer);
    },
    get toolCalls() {
      if (!toolCalls || toolCalls.some(({ cut }) => cut)) known(unreported("all of its tool calls"));
      return toJson(toolCalls ?? []) as unknown as AgentToolCall[];
    },
    read(pattern) {
      const [first] = matching(pattern);
      return first === undefined ? null : known(files.text(first));
    },
    glob(pattern) {
      const paths = matching(pattern);
      known(files.gap(paths));
      return paths.map((path) => `${folder()}/${path}`);
    },
  };
}

function verdictOf(answer: Answer): boolean | CustomVerdict {
  if (!Array.isArray(answer) || typeof answer[0] !== "boolean") return answer as boolean | CustomVerdict;
  return answer[0] || (answer[1] ? { status: "fail", message: answer[1] } : false);
}

const customKeys = shape({ name: text, check: callable<EvalCheck>(), version: optional(version) });

export const ownCheck: Validator<AgentCheck> = (value, where) => {
  const { name, check: decide, ...options } = customKeys(value, where);
  return {
    id: name,
    kind: "custom",
    params: options,
    check: (run, scope, path) =>
      run.files.open(async (folder) => {
        const gaps: Unevaluable[] = [];
        let opened: string | undefined;
        const context = contextOf(run, () => (opened = folder()), gaps);
        const { check } = custom(name, async () => verdictOf(await decide(context))) as Check<Output>;
        // The folder's name differs from run to run, and a report must not.
        const steady = (message: string): string =>
          scope.ports.relativize(opened ? message.replaceAll(`${opened}/`, "").replaceAll(opened, ".") : message);
        try {
          const verdict = await check(outputOf(""), scope, path);
          return gaps[0] ?? (verdict.message ? { ...verdict, message: steady(verdict.message) } : verdict);
        } catch (error) {
          return (
            gaps[0] ?? verdictOfError(isCallError(error) ? error : steady(errorMessage(error)), "the check", scope)
          );
        }
      }),
  };
};
