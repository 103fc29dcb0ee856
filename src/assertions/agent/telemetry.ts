// What the agent did on the way: its tool calls, the files that it reached, and what it used.
import type { Check } from "../../core/assertion.js";
import { nameGlob } from "../../core/basics/glob.js";
import { isRecord } from "../../core/basics/json.js";
import { count, listSome, oneLine } from "../../core/basics/text.js";
import * as v from "../../core/basics/validate.js";
import { type Finding, pass, unevaluable } from "../../core/verdict.js";
import { distinct, idOf, verdictFrom } from "../findings.js";
import { withoutLastBreak } from "../last-break.js";
import { maxTokens } from "../output/budget.js";
import { type Output, outputOf } from "../output/output.js";
import { finder } from "../output/text.js";
import { COUNT_MEMBERS, counted, type Range, rangeOf } from "./files.js";
import { type AgentCheck, holds, labelled, pathMatcher, unreported } from "./run.js";

const word = v.optional(v.text);
const TOOL_MEMBERS = { name: word, tool: word, args_contain: word, text: word, ignore_case: v.optional(v.flag) };
const [calledKeys, bannedKeys] = [v.shape({ ...TOOL_MEMBERS, ...COUNT_MEMBERS }), v.shape(TOOL_MEMBERS)];

/** `name` is the tool's, unless `tool` gives that. It is then the assertion's. */
export function toolUse(isBan: boolean): v.Validator<AgentCheck> {
  return (value, where) => {
    const keys = (isBan ? bannedKeys : calledKeys) as typeof calledKeys;
    const given = keys(isRecord(value) ? value : { name: v.text(value, where) }, where);
    const tool = given.tool ?? v.text(given.name, `${where}.name`);
    if (given.text && given.args_contain) v.reject(where, "has both text and args_contain. Give one.");
    const wanted = given.args_contain ?? given.text;
    const options = given.ignore_case ? { ignoreCase: true } : {};
    const find = wanted === undefined ? undefined : finder([withoutLastBreak(wanted)], options);
    const range: Range = isBan ? { min: 0, max: 0 } : (rangeOf(given, where) ?? { min: 1 });
    // Runners spell their tools differently, as in `bash` and `Bash`, and a ban that missed by its case would pass.
    const folded = (name: string): string => (range.max === 0 ? name.toLowerCase() : name);
    const isNamed = nameGlob(folded(withoutLastBreak(tool)));
    return labelled(given.tool && given.name, {
      id: `tool-${isBan ? "not-" : ""}called(${tool}${wanted === undefined ? "" : `:${oneLine(wanted)}`})`,
      kind: "rule",
      params: { tool, text: wanted, ...options, ...range },
      revision: range.max === 0 ? 2 : undefined,
      needsAgent: true,
      restsOn: () => (find ? ["arguments"] : []),
      check({ toolCalls }) {
        if (!toolCalls) return unreported("its tool calls");
        const calls = toolCalls.filter(({ name }) => isNamed(folded(name)));
        const others = calls.filter(
          ({ args }) => find?.(outputOf(args ?? "", { isLiteral: true }).texts()).status === "fail",
        );
        const gap = others.some(({ cut }) => cut)
          ? unevaluable("no-evidence", "the arguments of a call were too long to keep")
          : undefined;
        const found = calls.length - others.length;
        const verdict = counted(found, range, count(found, "call"), gap);
        if (verdict.status !== "fail" || range.max !== 0) return verdict;
        const names = new Set(calls.filter((call) => !others.includes(call)).map(({ name }) => name));
        const findings = [...names].map(
          (name): Finding => ({
            id: idOf("forbidden", name),
            message: `called: ${name}`,
            forbidden: true,
            ...(name !== tool && { since: 2 }),
          }),
        );
        return verdictFrom(findings, verdict.message, names.has(tool) && names.size === 1 ? 1 : 0);
      },
    });
  };
}

/** A call that was refused breaks a ban too: the agent tried. */
export function fileAccess(sort: "read" | "written", isBan: boolean): (pattern: string) => AgentCheck {
  return (pattern) => ({
    id: `file-${isBan ? "not-" : ""}${sort}(${pattern})`,
    kind: "rule",
    params: { pattern },
    needsAgent: true,
    restsOn: () => ["access"],
    check(run, { ports }) {
      const access = run[sort];
      const isNamed = pathMatcher(pattern, isBan || undefined);
      const matching = (paths: readonly string[] = []): string[] =>
        paths.filter((path) => [path, ports.relativize(path), path.split("/").at(-1) as string].some(isNamed));
      const done = [...new Set(matching([...(access?.paths ?? []), ...(sort === "written" ? run.touched : [])]))];
      const tried = matching(access?.tried);
      const listed = (paths: string[]): string => listSome(paths.map(ports.relativize));
      const broken = (way: string, paths: string[]): Finding[] =>
        paths
          .map(ports.relativize)
          .map((path) => ({ id: idOf("reached", path), message: `${way}: ${path}`, forbidden: true }));
      const findings = distinct([...broken(sort, done), ...broken("tried", tried)]);
      if (done.length > 0) return isBan ? verdictFrom(findings, `${sort}: ${listed(done)}`) : pass();
      if (isBan && tried.length > 0) return verdictFrom(findings, `tried: ${listed(tried)}`);
      if (!access) return unreported(`which files were ${sort}`);
      if (access.unseen.length === 0) return holds(isBan, `no such file was ${sort}`);
      return unevaluable("no-evidence", `the agent used ${listSome(access.unseen)}, which can reach files unseen`);
    },
  });
}

function tokenCap(max: number, of?: "input" | "output"): AgentCheck {
  const { check, compares: _none, ...label } = maxTokens(max, of && { of }) as Check<Output>;
  return {
    ...label,
    needsAgent: true,
    async check({ usage }, scope, path) {
      const verdict = await check(outputOf("", { usage }), scope, path);
      return verdict.status === "unevaluable" ? unreported("its tokens") : verdict;
    },
  };
}

function onlyModels(allowed: string[]): AgentCheck {
  const globs = allowed.map(nameGlob);
  return {
    id: "models",
    kind: "rule",
    params: { allowed },
    needsAgent: true,
    restsOn: () => [],
    check({ models = [] }) {
      if (models.length === 0) return unreported("its models");
      const others = models.filter((model) => !globs.some((isAllowed) => isAllowed(model)));
      const findings = others.map((model) => ({ id: idOf("not-allowed", model), message: `not allowed: ${model}` }));
      return verdictFrom(findings, `not allowed: ${listSome(others)}`);
    },
  };
}

const cap = v.optional(v.wholeFrom(0));
const budgetKeys = v.shape({
  max_total: cap,
  max_input: cap,
  max_output: cap,
  models: v.optional(v.oneOrSome(v.text)),
  name: word,
});

export const tokenBudget: v.Validator<AgentCheck[]> = (value, where) => {
  const { max_total: total, max_input: input, max_output: output, models, name } = budgetKeys(value, where);
  const checks = [
    total !== undefined && tokenCap(total),
    input !== undefined && tokenCap(input, "input"),
    output !== undefined && tokenCap(output, "output"),
    models && onlyModels(models),
  ].flatMap((check) => (check ? [labelled(name, check)] : []));
  return checks.length > 0 ? checks : v.reject(where, "has no limit. Give max_total, max_input, max_output or models.");
};
