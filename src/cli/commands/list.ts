import { nameAssertions } from "../../core/assertion.js";
import { count } from "../../core/basics/text.js";
import type { LoadedSuite } from "../../core/selection.js";
import { formatJson } from "../../reports/json.js";
import { printable } from "../../reports/terminal.js";
import type { Command } from "../command.js";
import { FILTER_FLAGS, LISTING_FLAGS, openSelection, wantsJson } from "../flags/shared-flags.js";

function listed({ file, plan }: LoadedSuite) {
  const cases = plan.cases.map(({ id, tags, assertions }) => ({
    id,
    tags,
    assertions: nameAssertions(assertions, plan.redactor).map(({ path, assertion }) => ({
      id: path,
      kind: assertion.kind,
    })),
  }));
  return { name: plan.name, file, cases };
}

function linesOf({ name, file, cases }: ReturnType<typeof listed>): string[] {
  const body = cases.flatMap(({ id, tags, assertions }) => [
    `  ${id}${tags.length > 0 ? `  (tags: ${tags.join(", ")})` : ""}`,
    ...assertions.map((assertion) => `    ${assertion.id} [${assertion.kind}]`),
  ]);
  return [`${name}: ${count(cases.length, "case")} in ${file}`, ...body];
}

export const list: Command = {
  summary: "Show the suites, cases and assertions, without calling anything",
  topic: "Suites",
  flags: { ...LISTING_FLAGS, ...FILTER_FLAGS },
  examples: [
    ["list", "see what the gate checks"],
    ["list --tag smoke --format json", "see what a filter selects, as data"],
  ],

  async execute(path, given, console) {
    const asJson = wantsJson(given);
    const suites = (await openSelection(path, given, console)).suites.map(listed);
    console.print(
      asJson ? formatJson({ formatVersion: 1, suites }) : `${suites.flatMap(linesOf).map(printable).join("\n")}\n`,
    );
    return 0;
  },
};
