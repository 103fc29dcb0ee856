// Stryker.NET on one source, with only the pair's tests.
import { writeFileSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { CallError, within } from "../../core/basics/errors.js";
import { isRecord } from "../../core/basics/json.js";
import { readYaml } from "../../formats/yaml/read.js";
import { pathFrom, readConfig, readUserText } from "../../host/disk.js";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import { mutantsIn } from "../imported/report-files.js";
import { OUTPUT } from "../imported/report-run.js";
import { literalGlob } from "../job.js";
import { MUTATION_SECONDS, type MutationKeys } from "../mutation-keys.js";
import type { Mutated, PairJob } from "../toolchain.js";
import { folderOf } from "./projects.js";
import { runDotnet, targetOf, type Workspace } from "./target.js";

/** Those that say how to build and what to mutate. The rest choose files, tests or reporters, or reuse old results. */
const KEPT =
  /^(?:mutation-level|ignore-(?:mutations|methods)|language-version|configuration|solution|additional-timeout|coverage-analysis|disable-mix-mutants)$/;

/** A mutant that times out counts as detected, and Stryker's own 5 s are soon spent on a busy machine. */
const ADDITIONAL_MS = 30_000;

function settingsIn(root: string, path: string | undefined): Record<string, unknown> {
  if (path === undefined) return {};
  const file = resolve(root, path);
  const whole = /\.ya?ml$/.test(path) ? within(path, () => readYaml(readUserText(file))) : readConfig(file);
  const given = isRecord(whole) && whole["stryker-config"];
  if (!isRecord(given)) throw new CallError(`${path} has no "stryker-config", so it is not for Stryker.NET`);
  const kept = Object.fromEntries(Object.entries(given).filter(([key, value]) => KEPT.test(key) && value !== null));
  const solution = kept.solution ? resolve(dirname(file), String(kept.solution).replaceAll("\\", "/")) : undefined;
  return { ...kept, solution };
}

export function mutateDotnet(
  workspace: Workspace,
  job: PairJob,
  options: MutationKeys,
  config?: string,
): Promise<Mutated> {
  const { root, projects } = workspace;
  const { excludedMutations = [], concurrency, timeout: seconds = MUTATION_SECONDS } = options;
  const [source, tests] = [pathFrom(root, job.source), job.tests.map((test) => pathFrom(root, test))];
  return withScratchFolder(async (output) => {
    const project = projects.ownerOf(source, "project");
    const { cwd, filter, framework, files } = await targetOf(workspace, tests, { seconds, scratch: output });
    if (filter === undefined) throw new CallError("the pair's files declare no test class", "no-evidence");
    const own = settingsIn(root, config);
    const settings = {
      "additional-timeout": ADDITIONAL_MS,
      ...own,
      "ignore-mutations": [own["ignore-mutations"] ?? [], excludedMutations].flat(),
      project: posix.basename(project),
      mutate: [`**/${literalGlob(posix.relative(`/${folderOf(project)}`, `/${source}`).replace(/^(?:\.\.\/)+/, ""))}`],
      "test-case-filter": filter,
      "target-framework": framework,
      reporters: ["json"],
      concurrency,
    };
    const configFile = join(output, "stryker-config.json");
    writeFileSync(configFile, JSON.stringify({ "stryker-config": settings }));
    const args = ["stryker", "--config-file", configFile, "--output", output];
    args.push("--break-on-initial-test-failure", "--skip-version-check");
    const reports = { mutants: `${OUTPUT}/reports/mutation-report.json` };
    const run = await runDotnet(args, { root, cwd, seconds, output, reports });
    if (run.code !== 0 && /dotnet-stryker does not exist/.test(run.log))
      throw new CallError("Stryker.NET is not installed. Run: dotnet tool install --global dotnet-stryker");
    const report = run.code === 0 ? run.written("mutants") : undefined;
    if (report === undefined) throw run.failure();
    const mutantsOf = mutantsIn({ root, file: report, label: "Stryker.NET's report", bases: [root] });
    const { file, killers } = mutantsOf(job, true);
    const stranger = killers.map((path) => pathFrom(root, path)).find((path) => !files.has(path));
    if (stranger !== undefined)
      throw new CallError(`Stryker.NET also ran tests of ${stranger}, which is not in the pair`, "no-evidence");
    return { file, provenance: `Stryker.NET ${/^Version: (\S+)/m.exec(run.log)?.[1] ?? ""}`.trim() };
  });
}
