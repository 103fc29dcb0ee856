// What both tools are pointed at for a pair, and how the SDK is started.
import { join } from "node:path";
import { isCSharp } from "../../analysis/csharp/support.js";
import { CallError, errorCode, isCallError } from "../../core/basics/errors.js";
import { isRecord, parseJson } from "../../core/basics/json.js";
import { findUp, readConfig } from "../../host/disk.js";
import { type ReportCommand, runForReports } from "../imported/report-run.js";
import type { Limits } from "../job.js";
import type { DotnetKeys } from "../toolchain.js";
import type { Neighbours } from "./neighbours.js";
import { ownTests } from "./own-tests.js";
import { folderOf, type Projects } from "./projects.js";

export interface Workspace {
  root: string;
  keys: DotnetKeys;
  projects: Projects;
  neighbours: Neighbours;
  /** By each test project, what the SDK said of it. */
  described: Map<string, Description>;
}

interface Description {
  /** Only where the project has several. */
  framework: string | undefined;
  sdk: string;
}

/** The build servers would outlive the run, and messages are stored, so they must be in one language. */
const ENVIRONMENT = {
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  DOTNET_CLI_UI_LANGUAGE: "en",
  DOTNET_NOLOGO: "1",
  MSBUILDDISABLENODEREUSE: "1",
  MSBUILDTERMINALLOGGER: "off",
};

export async function runDotnet<Name extends string>(
  args: readonly string[],
  rest: Omit<ReportCommand<Name>, "name" | "command" | "env">,
) {
  try {
    return await runForReports({ ...rest, name: `dotnet ${args[0]}`, command: ["dotnet", ...args], env: ENVIRONMENT });
  } catch (error) {
    if (!isCallError(error) || errorCode(error.cause) !== "ENOENT") throw error;
    throw new CallError("dotnet is not on the PATH. Install the .NET SDK, version 8 or later: https://dot.net");
  }
}

/** The newest that runs on any system. */
function newest(frameworks: readonly string[]): string | undefined {
  const rank = (name: string): number => Number(/^net(?:coreapp)?(\d+\.\d)$/.exec(name)?.[1] ?? 0);
  return [...frameworks].sort((a, b) => rank(b) - rank(a))[0];
}

async function describe(
  root: string,
  project: string,
  cwd: string,
  { seconds, scratch }: Limits,
): Promise<Description> {
  const { test } = readConfig(findUp(cwd, "global.json"));
  if (isRecord(test) && /Testing\.Platform/i.test(String(test.runner)))
    throw new CallError(
      "global.json chooses Microsoft.Testing.Platform, under which Stryker.NET cannot keep to a pair's tests and coverlet.collector does not work. Give the suite commands of its own: see docs/dotnet.md",
    );
  const args = ["msbuild", project, "-getProperty:TargetFrameworks", "-getProperty:NETCoreSdkVersion"];
  const run = await runDotnet(args, { root, cwd, seconds, output: scratch, reports: {} });
  const said = parseJson(/^\{[\s\S]*^\}/m.exec(run.log)?.[0] ?? "")?.value;
  if (run.code !== 0 || !isRecord(said) || !isRecord(said.Properties)) throw run.failure();
  const { TargetFrameworks, NETCoreSdkVersion } = said.Properties;
  return { framework: newest(String(TargetFrameworks ?? "").match(/[^;\s]+/g) ?? []), sdk: String(NETCoreSdkVersion) };
}

/** Finds what the tools are to run. `tests` are from the root, and the `testProject` and `cwd` it gives are absolute. */
export async function targetOf(workspace: Workspace, tests: readonly string[], limits: Limits) {
  const { root, keys, projects, neighbours, described } = workspace;
  const [project = "", other] = new Set(tests.map((test) => projects.ownerOf(test, "testProject")));
  if (other !== undefined)
    throw new CallError(
      `the pair's tests lie in ${project} and in ${other}. Give each test project a suite of its own`,
    );
  const unread = tests.find((test) => !neighbours.unitAt(test));
  if (unread !== undefined)
    throw new CallError(`${unread} cannot be read as C#, so its tests are not known`, "malformed");
  const folders = projects.closureOf(project).filter((each) => each === project || projects.isForTests(each));
  const paths = new Set([...tests, ...folders.map(folderOf).flatMap(projects.filesIn).filter(isCSharp)]);
  const units = [...paths].flatMap((path) => neighbours.unitAt(path) ?? []);
  const [testProject, cwd] = [join(root, project), join(root, folderOf(project))];
  const description = described.get(project) ?? (await describe(root, testProject, cwd, limits));
  described.set(project, description);
  const framework = keys.framework ?? description.framework;
  return { ...description, ...ownTests(units, tests), framework, testProject, cwd };
}
