// Brings a configuration's JavaScript into the suite as functions. It is compiled to check its syntax, and never run.
import { compileFunction } from "node:vm";
import { errorMessage } from "../../core/basics/errors.js";
import { cannot, isReference, type Move, matching, targetOf } from "./move.js";
import { isScript } from "./runtime/files.js";
import { type Code, call, code } from "./source.js";

function syntaxProblem(body: string): string | undefined {
  try {
    // A suite is a module, and so is strict.
    compileFunction(`"use strict";${body}`);
    return undefined;
  } catch (error) {
    return errorMessage(error);
  }
}

/** One line is an expression, which may follow some declarations. Several lines are a function's body. */
function bodyOf(source: string): string {
  if (source.includes("\n")) return source;
  const line = source.trim().replace(/;+$/, "");
  if (!/^(?:const|let|var)\s/.test(line)) return `return ${line}`;
  const withReturn = [...line.matchAll(/;/g)].map(
    ({ index }) => `${line.slice(0, index)};\nreturn${line.slice(index + 1)}`,
  );
  return withReturn.findLast((body) => !syntaxProblem(body)) ?? line;
}

export function inlineFunction(source: string, parameters: string[]): Code {
  // A YAML block of one line ends in a line break, and may hold statements with a `return` of their own.
  const trimmed = source.trimEnd();
  const body = source.includes("\n") && syntaxProblem(bodyOf(trimmed)) ? trimmed : bodyOf(trimmed);
  const problem = syntaxProblem(body);
  if (problem) cannot(`its JavaScript does not compile (${problem})`);
  if (/\bprocess\.mainModule\b/.test(body)) cannot("it uses process.mainModule. Import what it needs in the suite");
  const used = parameters.findLastIndex((name) => new RegExp(`\\b${name}\\b`).test(body));
  const head = `(${parameters.slice(0, used + 1).join(", ")}) =>`;
  const expression = /^return ([^{\n].*)$/.exec(body)?.[1];
  // The brackets fail where the line ends in a comment or has a second statement, which a short function cannot hold.
  if (expression && !syntaxProblem(`[${expression}][0]`) && !syntaxProblem(`({ key: ${expression} })`))
    return code(`${head} ${expression}`);
  return code(`${head} {\n${/`|\\\n/.test(body) ? body : body.replace(/^(?=.)/gm, "  ")}\n}`);
}

/** `inPython` is the name of the function that promptfoo calls in a Python file where none is given. */
export function scriptIn(move: Move, reference: string, inPython?: string): Code {
  const [file, name] = targetOf(reference);
  if (!isScript(file)) cannot(`${file} is not JavaScript, TypeScript or Python`);
  matching(move, file);
  return call("files.script", file, name ?? (file.endsWith(".py") ? inPython : undefined));
}

export function transformOf(move: Move, given: unknown, first = "output"): Code {
  if (typeof given !== "string") return cannot("a transform must be text");
  return isReference(given) ? scriptIn(move, given, "get_transform") : inlineFunction(given, [first, "context"]);
}

/** An HTTP provider's transform may also be written as a whole function. */
export function httpTransformOf(move: Move, given: string, parameters: string[]): Code {
  if (isReference(given)) return scriptIn(move, given);
  const source = given.trim().replace(/;$/, "");
  const isExpression = !syntaxProblem(`return (${source}\n)`);
  if (isExpression && /^(?:\(.*?\)\s*=>|function\s*\()/.test(source)) return code(source);
  return inlineFunction(isExpression && source.includes("\n") ? `return (${source}\n)` : source, parameters);
}
