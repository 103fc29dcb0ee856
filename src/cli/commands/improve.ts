import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { shellWord } from "../../core/basics/text.js";
import { reject, seconds } from "../../core/basics/validate.js";
import type { Improvement } from "../../core/gate/improvement.js";
import { pairsFromWords, rootOf } from "../../features/evaluate/input-files.js";
import type { FilePair } from "../../features/evaluate/request.js";
import { improvePair } from "../../features/improve/improve.js";
import { pathFrom } from "../../host/disk.js";
import { git, placeInRepository } from "../../host/git/git.js";
import { formatImprovement } from "../../reports/features/improvement.js";
import { formatJson } from "../../reports/json.js";
import { PATCH_MARK } from "../../reports/signatures.js";
import { permission } from "../../tools/agents/agent.js";
import { AGENT_FORMS, agentFromFlag } from "../../tools/agents/agent-flag.js";
import type { Command, Given } from "../command.js";
import { numberOf, wholeOf } from "../flags/arguments.js";
import { PRICED_LIMIT_FLAGS, spendingOf } from "../flags/limit-flags.js";
import { pricesOf } from "../flags/prices-flag.js";
import { CALL_FLAGS, JUDGE_CONCURRENCY, LISTING_FLAGS, projectOptions, wantsJson } from "../flags/shared-flags.js";
import { checkTargets, STANDARD_OUTPUT, spareProject, sparingHost, type Target } from "../output/report-targets.js";
import { writeFiles } from "../output/write-files.js";

function pairOf(given: Given): FilePair {
  const [pair, ...more] = pairsFromWords(given.get("pair") ?? []);
  if (!pair) return reject("", "there is no pair. Give --pair SOURCE=TEST.");
  return more.length === 0 ? pair : reject("--pair", "names several sources. Improve one at a time.");
}

function patchTargets(given: Given): Target[] {
  const targets = (given.get("output") ?? []).map((file): Target => ({ file, format: "pretty" }));
  if (targets[0]?.file === STANDARD_OUTPUT) reject("--output", "must name a file. What is printed is redacted.");
  checkTargets(targets);
  return targets;
}

/** In git's own folder it is never committed by accident. */
function keepPatch(patch: Buffer, root: string, given: string | undefined): string {
  const usual = (): string => String(git(root, ["rev-parse", "--git-path", "replaygate-improve.patch"])).trimEnd();
  const file = given ?? pathFrom(realpathSync("."), resolve(root, usual()));
  writeFiles([{ file, content: Buffer.concat([Buffer.from(PATCH_MARK), patch]) }]);
  return file;
}

/** From a folder below the top, `git apply` passes over the files outside it in silence. */
function nextSteps({ patchFile, applied }: Improvement, root: string): string[] {
  if (patchFile === undefined) return [];
  const record = "replaygate record --stale";
  if (applied) return [`Read the change: it expects what the source does today. Then: ${record}`];
  const { top } = placeInRepository(root);
  const away = pathFrom(realpathSync("."), top);
  const apply = `git ${away && `-C ${shellWord(away)} `}apply ${shellWord(away ? pathFrom(top, resolve(patchFile)) : patchFile)}`;
  return [`To take it: ${apply} && ${record}`];
}

export const improve: Command = {
  summary: "Let a coding agent strengthen a pair's tests, and keep the best attempt that harms nothing",
  topic: "Tests",
  takesNoPath: true,
  flags: {
    pair: { value: "SOURCE=TEST", repeats: true, help: "the source file, and a test file that the agent may edit" },
    agent: { value: "RUNNER", help: "copilot, claude, command:LINE or script:FILE" },
    criterion: { value: "ID", help: "the criterion to raise (default: the weakest)" },
    attempts: { value: "N", help: "how many attempts to make (default 3)" },
    apply: { help: "apply the best attempt to your files" },
    output: { value: "FILE", help: "where to keep the patch (default: in the .git folder)" },
    model: { value: "MODEL", help: "the agent's model" },
    allow: { value: "WHAT", repeats: true, help: "besides writing: shell, shell(COMMAND), network or env(NAME)" },
    timeout: { value: "SECONDS", help: "for the agent, in each attempt (default 600)" },
    copy: { value: "GLOB", repeats: true, help: "files that git ignores and the tests need" },
    "no-judge": { help: "leave out the judge's criteria" },
    ...PRICED_LIMIT_FLAGS,
    ...LISTING_FLAGS,
    concurrency: JUDGE_CONCURRENCY,
    "no-install": CALL_FLAGS["no-install"],
  },
  examples: [
    ["improve --pair src/cart.ts=test/cart.test.ts --agent claude", "show the best of three attempts"],
    ["improve --pair src/cart.ts=test/cart.test.ts --agent copilot --criterion mutation-score --apply", "and take it"],
  ],

  async execute(_path, given, console) {
    const [one, isJson, pair] = [(flag: string) => given.get(flag)?.[0], wantsJson(given), pairOf(given)];
    const root = rootOf([pair], undefined);
    console.protect(root);
    const typed = one("agent") ?? reject("", `there is no agent. Give --agent with ${AGENT_FORMS}.`);
    const targets = patchTargets(given);
    const { install, concurrency } = projectOptions(given, console);
    const spending = spendingOf(given, console);
    const host = sparingHost(console, (project) => spareProject(targets, project.root, project.files));
    const report = await improvePair(
      {
        ...{ root, pair, install, concurrency, onNotice: console.tell, prices: pricesOf(given), ...spending.options },
        agent: agentFromFlag(typed, "--agent", "."),
        model: one("model"),
        allow: ["write", ...(given.get("allow") ?? []).map((each) => permission(each, "--allow"))],
        seconds: numberOf(given, "timeout", seconds) ?? 600,
        attempts: wholeOf(given, "attempts", 1) ?? 3,
        criterion: one("criterion"),
        hasJudge: !given.has("no-judge"),
        copy: given.get("copy") ?? [],
        apply: given.has("apply"),
        keepPatch: (patch) => keepPatch(patch, root, one("output")),
      },
      host,
    );
    spending.tell();
    const next = nextSteps(report, root);
    console.print(isJson ? formatJson(report) : formatImprovement(report, next, console.hasColour("stdout")));
    return report.exitCode;
  },
};
