// A user's program that works out facts about a pair, for the judge's prompt.

import { CallError } from "../core/basics/errors.js";
import { parseJson } from "../core/basics/json.js";
import type { Advisor, AdvisorCommand } from "../core/ports.js";
import { toolEnvironment } from "./processes/process.js";
import { quoted, runUserCommand } from "./processes/user-command.js";

/** The answer goes into every prompt of the pair, and is never cut. */
const LONGEST_ANSWER = 32 * 1024;

const notAFlag = (path: string): string => (path.startsWith("-") ? `./${path}` : path);

async function run(root: string, command: AdvisorCommand, words: readonly string[], seconds: number): Promise<string> {
  const printed = await runUserCommand({
    name: "the advisor",
    command: typeof command === "string" ? [command.trim(), ...words.map(quoted)].join(" ") : [...command, ...words],
    cwd: root,
    env: toolEnvironment(),
    seconds,
    longest: LONGEST_ANSWER,
    explain: (stdout, stderr) => stderr || stdout,
  });
  const answer = printed.toString().trim();
  const facts = parseJson(answer)?.value;
  if (typeof facts !== "object" || facts === null || Object.keys(facts).length === 0)
    throw new CallError("the advisor did not print a JSON object or list with something in it", "malformed");
  return answer;
}

/** For one command: a pair's answer, or its failure, serves all of that pair's calls. */
export function nodeAdvisor(root: string, seconds = 60): Advisor {
  const answers = new Map<string, Promise<string>>();
  return (command, { source, tests }) => {
    const words = ["analyze", "--source", notAFlag(source), ...tests.flatMap((test) => ["--test", notAFlag(test)])];
    const key = JSON.stringify([command, words]);
    const answer = answers.get(key) ?? run(root, command, words, seconds);
    answers.set(key, answer);
    return answer;
  };
}
