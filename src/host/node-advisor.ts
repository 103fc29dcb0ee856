// A user's program that works out facts about a pair, for the judge's prompt.
import { CallError } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import type { Advisor, AdvisorCommand } from "../core/ports.js";
import { shellWord } from "../core/text.js";

/** The answer goes into every prompt of the pair, and is never cut. */
const LONGEST_ANSWER = 32 * 1024;
const LONGEST_LOG = 4 * 1024 * 1024;

const quoted = (word: string): string => (process.platform === "win32" ? `"${word}"` : shellWord(word));

const notAFlag = (path: string): string => (path.startsWith("-") ? `./${path}` : path);

async function run(root: string, command: AdvisorCommand, words: readonly string[], seconds: number): Promise<string> {
  const { runProcess, toolEnvironment } = await import("./process.js");
  const [program = "", ...args] =
    typeof command === "string" ? [[command.trim(), ...words.map(quoted)].join(" ")] : [...command, ...words];
  const printed = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  const room = { stdout: LONGEST_ANSWER, stderr: LONGEST_LOG };
  const excess = { stdout: "32 KiB", stderr: "4 MiB on standard error" };
  const overflow = new AbortController();
  const { code } = await runProcess({
    name: "the advisor",
    program,
    args,
    shell: typeof command === "string",
    cwd: root,
    env: toolEnvironment(),
    seconds,
    signal: overflow.signal,
    onOutput(bytes, stream) {
      room[stream] -= bytes.length;
      if (room[stream] >= 0) printed[stream].push(bytes);
      else overflow.abort(new CallError(`the advisor printed more than ${excess[stream]}`, "malformed"));
    },
  });
  const [answer = "", errors] = [printed.stdout, printed.stderr].map((each) => Buffer.concat(each).toString().trim());
  if (code !== 0) {
    // Whole, since a secret that is cut in two before redaction is no longer found.
    const said = errors || answer;
    throw new CallError(`the advisor ${code === null ? "was killed" : `exited with ${code}`}${said && `: ${said}`}`);
  }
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
