// Turns a test's assertions into ours. Each check either comes over, or leaves `notBrought` in its place.

import { mapTexts } from "../../assertions/json-path.js";
import * as own from "../../assertions/output/table.js";
import { errorMessage } from "../../core/basics/errors.js";
import { ownValue } from "../../core/basics/json.js";
import { COUNTERPARTS } from "./assertion-types.js";
import { embedderOf } from "./graders.js";
import {
  cannot,
  isReference,
  lostCheck,
  type Move,
  matching,
  orElse,
  reading,
  remarkOnOthers,
  type Settings,
  targetOf,
} from "./move.js";
import { NOT_RECORDED } from "./runtime/code-checks.js";
import { isScript } from "./runtime/files.js";
import * as library from "./runtime/library.js";
import { compileTemplate, resolveVars } from "./runtime/template.js";
import { inlineFunction, scriptIn, transformOf } from "./scripts.js";
import { type Code, call, isCode, mapCode, nameOf, options, print, valueToday } from "./source.js";
import { itemsOf } from "./tests.js";

/** What a test's assertions depend on. */
export interface TestFacts {
  test: Settings;
  tools: Settings[];
  /** The test's transform, where `run` does not apply it. */
  transform: Code | undefined;
  /** Says whether a variable's value is known only while the provider is called. */
  isUnknown(name: string): boolean;
  /** Collects the graders that the assertions name. */
  graders: unknown[];
}

const ASSERTION_KEYS = "type value threshold weight metric provider transform contextTransform config assert".split(
  " ",
);
const ASKS_FOR_MORE = new RegExp(String.raw`\bcontext(?:\??\.|\[['"]|\.get\(['"])(${NOT_RECORDED.join("|")})\b`);

/** Makes the assertion as the suite will, with a stand-in for each of the user's functions. It throws where that would. */
function build(value: unknown): unknown {
  return mapCode(value, (node) => {
    if (node.value !== undefined) return node.value;
    const make = ownValue<unknown>({ ...own, ...library }, nameOf(node)) as (...args: unknown[]) => unknown;
    return node.args && make ? make(...(build(node.args) as unknown[])) : () => true;
  });
}

/** A text that takes a variable from a file is filled in by the suite, so that it follows an edit to that file. */
function filledIn(move: Move, template: string, { test: { vars }, isUnknown }: TestFacts): unknown {
  const { fill, names } = compileTemplate(template);
  const unknown = [...names].find(isUnknown);
  if (unknown) cannot(`its variable ${unknown} is known only while the provider is called`);
  for (const [, name = ""] of names.has("env") ? template.matchAll(/\benv\W+(\w+)/g) : [])
    if (move.env[name] === undefined) cannot(`it needs ${name} from the environment`);
  let value: string;
  try {
    value = fill({ env: move.env, ...resolveVars(valueToday(vars)) });
  } catch (error) {
    cannot(`its value cannot be filled in (${errorMessage(error)})`);
  }
  const used = Object.entries(vars).filter(([name]) => names.has(name));
  return used.some(([, each]) => isCode(each))
    ? { ...call("render", template, Object.fromEntries(used)), value }
    : value;
}

/** As in promptfoo, a text and the texts of a list are templates, and those in an object are not. */
function readValue(move: Move, value: unknown, facts: TestFacts, isItem = false): unknown {
  if (Array.isArray(value) && !isItem) return value.map((item) => readValue(move, item, facts, true));
  if (typeof value !== "string") return value;
  if (!isReference(value))
    return value.startsWith("package:") ? cannot("it comes from a package") : filledIn(move, value, facts);
  const [file] = targetOf(value);
  if (isScript(file)) cannot("code makes its value");
  return reading(move, /\.(?:json|ya?ml)$/.test(file) ? "data" : "variable", matching(move, file)[0] as string);
}

function checkContext(move: Move, source: string, { test, isUnknown }: TestFacts): void {
  const text = isReference(source) ? String(move.files.data(targetOf(source)[0])) : source;
  const key = ASKS_FOR_MORE.exec(text)?.[1];
  // A file may hold other functions too, so only running it shows whether this one asks.
  if (key && isReference(source)) move.remarks.add(`${source} cannot be evaluated where it reads context.${key}.`);
  else if (key) cannot(`it reads context.${key}, which is not recorded`);
  if (/\bvars\b/.test(text) && [...Object.keys(test.vars), ""].some(isUnknown))
    cannot("it reads variables that are known only while the provider is called");
}

function scriptCheck(move: Move, type: string, given: Settings, facts: TestFacts): Code {
  const { value, threshold, config } = given;
  if (typeof value !== "string" || value.startsWith("package:")) cannot("its value must be code or a file");
  const source = isReference(value) ? value : (valueToday(filledIn(move, value, facts)) as string);
  const script = isReference(value)
    ? scriptIn(move, value, "get_assert")
    : type === "python"
      ? call("files.python", source)
      : inlineFunction(source, ["output", "context"]);
  checkContext(move, source, facts);
  if (print(move.secrets.toVariables(config, true)) !== print(config)) cannot("its config holds a secret");
  mapTexts(config, (text) => isReference(text) && cannot("its config names a file"));
  return call(type, script, options({ threshold, negate: given.type !== type || undefined, config }));
}

function bringCheck(move: Move, given: Settings, facts: TestFacts): Code {
  const { vars, options: testOptions } = facts.test;
  const type = given.type.replace(/^not-/, "");
  const isNegated = type !== given.type;
  function transformIn(source: string): Code {
    const transform = transformOf(move, source);
    checkContext(move, source, facts);
    return transform;
  }
  const transforms = [facts.transform, given.transform && transformIn(given.transform)].filter(Boolean);
  const afterTransforms = (check: Code): Code =>
    transforms.reduceRight((inner, each) => call("transformed", each, inner), check);
  if (type === "javascript" || type === "python") return afterTransforms(scriptCheck(move, type, given, facts));

  const { make, remark, negatesItself } = ownValue(COUNTERPARTS, type) ?? cannot("replaygate has no such check");
  if (given.normalizeUnicode) cannot("normalizeUnicode has no counterpart. Normalize the output in a transform");
  const value = readValue(move, given.value, facts);
  const grader = given.provider ?? testOptions.provider;
  const readsContext = type.startsWith("context-");
  const fromOutput = readsContext && given.contextTransform;
  if (readsContext && ["query", "context"].some(facts.isUnknown)) cannot("code makes its query or its context");
  const context = fromOutput ? "{{output.context}}" : vars.context;
  const { threshold } = given;
  const check = make({
    value,
    today: valueToday(value),
    threshold,
    vars,
    context,
    embedder: () => embedderOf(move, grader),
    tools: facts.tools,
    isNegated,
  });
  if ((build(check) as { needsJudge?: boolean }).needsJudge) {
    if (given.rubricPrompt ?? testOptions.rubricPrompt)
      cannot("its rubricPrompt has no counterpart. Write it as a rubric");
    facts.graders.push(grader);
  }
  if (remark) move.remarks.add(`${type} ${remark}.`);
  const whole = fromOutput
    ? call("transformed", call("withContext", transformIn(fromOutput), ...transforms), call("at", "answer", check))
    : afterTransforms(check);
  return isNegated && !negatesItself ? call("not", whole) : whole;
}

function bring(move: Move, given: Settings, facts: TestFacts): Code {
  const isTyped = typeof given?.type === "string";
  return orElse(
    () => {
      if (!isTyped) cannot("it has no type");
      remarkOnOthers(move, given, [...ASSERTION_KEYS, "rubricPrompt"], "The assertion key");
      if (given.type === "assert-set") return setOf(move, itemsOf(move, given.assert), given.threshold, facts);
      const check = bringCheck(move, given, facts);
      if (move.secrets.areIn(print(check))) cannot("it holds what looks like a secret");
      build(check);
      return check;
    },
    (why) => lostCheck(move, isTyped ? given.type : "an assertion", why),
  );
}

/** In promptfoo a check with a weight of 0 always passes and adds nothing to the score. */
function weighed(move: Move, assertions: Settings[]): Settings[] {
  const isIdle = (each: Settings): boolean => each?.weight === 0 && each.type !== "assert-set";
  for (const { type } of assertions.filter(isIdle))
    move.remarks.add(`${type} was left out where its weight is 0, since it cannot fail there.`);
  return assertions.filter((each) => !isIdle(each));
}

function setOf(move: Move, assertions: Settings[], threshold: number | undefined, facts: TestFacts): Code {
  const parts = weighed(move, assertions).map((each) => {
    const assertion = bring(move, each, facts);
    return (each?.weight ?? 1) === 1 ? assertion : { assertion, weight: each.weight };
  });
  if (threshold === 0) move.remarks.add("A test or an assert-set has a threshold of 0, so its checks cannot fail.");
  const set = call("assertSet", parts, options({ threshold }));
  build(set);
  return set;
}

export function assertionsOf(move: Move, facts: TestFacts): Code[] {
  const { assert, threshold, assertScoringFunction } = facts.test;
  const scoring = assertScoringFunction
    ? [lostCheck(move, "assertScoringFunction", "replaygate has no such check")]
    : [];
  const given = weighed(move, assert);
  if (given.length === 0) {
    move.remarks.add("A test with no assertion now demands an output that is not empty.");
    return [...scoring, call("textLength", { min: 1 })];
  }
  const checks = typeof threshold === "number" ? [{ type: "assert-set", assert: given, threshold }] : given;
  return [...checks.map((each) => bring(move, each, facts)), ...scoring];
}
