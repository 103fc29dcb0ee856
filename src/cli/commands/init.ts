import { InputError } from "../../core/basics/errors.js";
import { shellWord } from "../../core/basics/text.js";
import { ciWriter } from "../../features/init/ci-files.js";
import { isPartial, writeFirstSuite } from "../../features/init/first-suite.js";
import { isFolder } from "../../host/disk.js";
import { locate } from "../../host/project-root.js";
import { suiteFiles } from "../../project/load.js";
import type { Command } from "../command.js";
import { DOTNET_FLAGS, dotnetKeys } from "../flags/dotnet-flags.js";

export const init: Command = {
  summary: "Write a first suite: the project's sources paired with their tests, or an example",
  flags: {
    from: { value: "FILE", help: "write the suite that stands for this promptfoo configuration" },
    include: { value: "GLOB", repeats: true, help: "only these sources" },
    exclude: { value: "GLOB", repeats: true, help: "not these sources and tests" },
    ...DOTNET_FLAGS,
    ci: { value: "SERVICE", help: "write a pull-request job and a scheduled job, for github or gitlab" },
  },
  examples: [
    ["init", "set up this folder"],
    ["init --include 'src/billing/**'", "start with part of a large project"],
    ["init packages/api", "give one package a gate of its own"],
    ["init --from promptfooconfig.yaml", "move from promptfoo"],
    ["init --ci github", "add the workflows"],
  ],

  async execute(path, given, console) {
    const location = locate(path);
    if (!isFolder(path)) throw new InputError(`${path} is a file. Give init a folder.`);
    const where = path === "." ? "" : ` ${shellWord(path)}`;
    const next = `Next: replaygate record${where}, then replaygate run${where} --update-baseline, then commit the suite and .m2aitestkit`;
    const subset = { include: given.get("include"), exclude: given.get("exclude"), dotnet: dotnetKeys(given, path) };
    const [service] = given.get("ci") ?? [];
    const writeCi = service === undefined ? undefined : ciWriter(path, service);
    const [from] = given.get("from") ?? [];
    if (from !== undefined && isPartial(subset))
      throw new InputError("--from cannot go with the flags that choose sources and tests. Leave those out.");
    const isCiOnly = writeCi && from === undefined && !isPartial(subset) && suiteFiles(location).length > 0;
    const writeSuite = async (): Promise<string[]> =>
      from === undefined
        ? writeFirstSuite(path, subset)
        : (await import("../../features/promptfoo/write-suite.js")).writeSuiteFrom(from, path);
    console.printLines(isCiOnly ? writeCi() : [...(await writeSuite()), ...(writeCi?.() ?? []), next]);
    return 0;
  },
};
