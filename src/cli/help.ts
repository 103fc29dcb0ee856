import { groupBy } from "../core/basics/text.js";
import { tableLines } from "../reports/columns.js";
import type { Command, Flag } from "./command.js";

const table = (rows: readonly (readonly [string, string])[], least = 0): string =>
  `  ${tableLines(rows, { least: [least] }).join("\n  ")}`;

function spelling(name: string, { value, isValueOptional, takesWords, short }: Flag): string {
  const argument = value === undefined ? "" : isValueOptional ? `[=${value}]` : ` ${value}`;
  return `${short ? `-${short}, ` : ""}--${name}${argument}${takesWords ? "..." : ""}`;
}

export function commandHelp(name: string, command: Command): string {
  const { summary, flags, examples, takesNoPath, operands = "[path]" } = command;
  const rows = Object.entries(flags).map(([key, flag]) => [spelling(key, flag), flag.help] as const);
  const sections = [
    `Usage: replaygate ${name}${takesNoPath ? "" : ` ${operands}`}${rows.length > 0 ? " [flags]" : ""}`,
    `${summary}.`,
    ...(rows.length > 0 ? [`Flags\n${table(rows)}`] : []),
    `Examples\n${examples.map(([command, meaning]) => `  # ${meaning}\n  replaygate ${command}`).join("\n")}`,
  ];
  return `${sections.join("\n\n")}\n`;
}

export function mainHelp(commands: Readonly<Record<string, Command>>): string {
  const width = Math.max(...Object.keys(commands).map(({ length }) => length));
  const topics = groupBy(Object.entries(commands), ([, { topic = "Commands" }]) => topic);
  const [first, ...others] = [...topics].map(([topic, some]) => {
    const rows = some.map(([name, { summary }]) => [name, summary] as const);
    return `${topic}\n${table(rows, width)}`;
  });
  return `replaygate: record slow, paid or random checks once, and gate every pull request on them offline.

Usage: replaygate COMMAND [path] [flags]

${first}

Examples
${table([
  ["replaygate init", "write a first suite"],
  ["replaygate record", "call the app, the judge and the tools"],
  ["replaygate run --update-baseline", "accept the results, then commit .m2aitestkit"],
  ["replaygate run", "in CI: no key, no network"],
])}

${others.join("\n\n")}

Exit codes
  0 nothing got worse   1 blocked   2 bad input   3 could not be evaluated

replaygate COMMAND --help lists a command's flags. replaygate --version prints the version.
`;
}
