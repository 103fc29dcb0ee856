// The `judge` key of a suite, and the models that it seats.

import { compareText } from "../../core/basics/text.js";
import * as v from "../../core/basics/validate.js";
import type { AdvisorCommand, JudgeModel, Judges } from "../../core/ports.js";
import { commandLine } from "../../formats/command-line.js";
import { GITHUB_RETIRED } from "../../judges/endpoint.js";
import type { JudgeOption } from "../../judges/provider.js";
import { type JudgeSettings, PROVIDER_NAMES, providerNamed, type TestJudgeSettings } from "../../judges/providers.js";

const OPTION_MEMBERS = {
  command: v.optional(commandLine),
  temperature: v.optional(v.numberIn(0, 2)),
  seed: v.optional(v.number),
  maxTokens: v.optional(v.wholeFrom(1)),
  reasoningEffort: v.optional(v.text),
  contextTokens: v.optional(v.wholeFrom(1)),
  timeout: v.optional(v.seconds),
};
const OPTIONS = Object.keys(OPTION_MEMBERS) as JudgeOption[];

const knownProvider = v.oneOf(PROVIDER_NAMES);
const provider = v.withSchema(knownProvider.schema, (value, where) =>
  typeof value === "string" && /^github(?:[-_ ]?models)?$/i.test(value)
    ? v.reject(where, `cannot be "${value}": ${GITHUB_RETIRED}. Use one of: ${PROVIDER_NAMES.join(", ")}.`)
    : knownProvider(value, where),
);

export const panelMember = v.named(
  "panelMember",
  v.shape({ provider: v.optional(provider), model: v.text, ...OPTION_MEMBERS }),
);

const memberOrName = v.withSchema({ anyOf: [v.text, panelMember] }, (value, where) =>
  panelMember(v.isString(value) ? { model: value } : value, where),
);

const settingsShape = v.shape({
  provider: v.optional(provider),
  model: v.optional(v.text),
  panel: v.optional(v.someOf(memberOrName)),
  runs: v.optional(v.wholeIn(1, 10_000)),
  quorum: v.optional(v.wholeFrom(1)),
  dependsOn: v.optional(v.oneOrSome(v.text)),
  ...OPTION_MEMBERS,
});

type Member = Partial<JudgeModel> & { model: string };

const membersOf = ({ panel = [] }: Judges): Member[] =>
  panel.map((member) => (typeof member === "string" ? { model: member } : member));

export const nameOf = ({ provider, model }: Partial<JudgeModel>): string => `${provider}/${model}`;

/** Every model that is asked, with the settings that apply to it, in an order that does not depend on the panel's. */
export function modelsOf(settings: Judges): JudgeModel[] {
  const complete = (member: Member): JudgeModel => {
    const provider = (member.provider ?? settings.provider) as string;
    const options = providerNamed(provider).options.map((key) => [key, member[key] ?? settings[key]]);
    return { provider, model: member.model, ...Object.fromEntries(options.filter(([, value]) => value !== undefined)) };
  };
  const models = membersOf(settings).map(complete);
  if (settings.model !== undefined && !models.some((each) => nameOf(each) === nameOf(settings)))
    models.push(complete({ model: settings.model }));
  return models.sort((a, b) => compareText(a.model, b.model) || compareText(a.provider, b.provider));
}

/** A setting that reached no model would look as if it had an effect. */
function checkTaken(given: Partial<JudgeModel>, providers: readonly string[], where: string): void {
  const idle = OPTIONS.find(
    (key) => given[key] !== undefined && !providers.some((name) => providerNamed(name).options.includes(key)),
  );
  if (idle) v.reject(`${where}.${idle}`, `is not taken by ${[...new Set(providers)].join(" or ")}. Leave it out.`);
}

function checkSettings(value: unknown, where: string): JudgeSettings {
  if (v.record(value, where).criteria !== undefined)
    v.reject(`${where}.criteria`, "is for test suites. To judge an output, write a judge(rubric) assertion for each.");
  if (v.record(value, where).advisor !== undefined)
    v.reject(
      `${where}.advisor`,
      "is for test suites, where it gives facts about a source and its tests. Leave it out.",
    );
  const settings = settingsShape(value, where) as JudgeSettings;
  if (!settings.panel || settings.model !== undefined) {
    provider(settings.provider, `${where}.provider`);
    v.text(settings.model, `${where}.model`);
  }
  const seated = new Set<string>();
  for (const [index, member] of membersOf(settings).entries()) {
    const place = `${where}.panel[${index}]`;
    const own = { ...member, provider: provider(member.provider ?? settings.provider, `${place}.provider`) };
    checkTaken(own, [own.provider], place);
    if (seated.has(nameOf(own))) v.reject(place, `repeats "${own.model}". To ask a model more than once, set runs.`);
    seated.add(nameOf(own));
  }
  const models = modelsOf(settings);
  const providers = models.map((each) => each.provider);
  checkTaken(settings, providers, where);
  if (models.some((each) => each.provider === "command" && !each.command?.[0]))
    v.reject(`${where}.command`, 'is missing. Give the program that the provider "command" runs.');
  if (settings.dependsOn && !providers.includes("command"))
    v.reject(`${where}.dependsOn`, 'goes with the provider "command". Leave it out.');
  const samples = models.length * (settings.runs ?? 1);
  if ((settings.quorum ?? 0) > samples)
    v.reject(`${where}.quorum`, `cannot be more than the number of samples, which is ${samples} (models × runs).`);
  return settings;
}

export const judgeSettings = v.withSchema(
  {
    ...settingsShape.schema,
    definition: "judgeSettings",
    anyOf: [{ required: ["provider", "model"] }, { required: ["panel"] }],
  },
  checkSettings,
);

export const advisorCommand = v.withSchema(commandLine.schema, (value, where): AdvisorCommand => {
  const [program] = Array.isArray(value) ? v.listOf(v.anyText)(value, where) : [value];
  if (typeof program === "string" && program.trim() !== "") return value as AdvisorCommand;
  return v.reject(where, "must be a command: a line for the shell, or a list of a program and its arguments.");
});

/** In a test suite `false` turns the advisor off. */
export const advisorOrNone = v.optional(v.falseOr(advisorCommand));

export function testJudgeSettings(value: unknown, where: string): TestJudgeSettings {
  const { advisor, ...settings } = v.record(value, where);
  return { ...checkSettings(settings, where), advisor: advisorOrNone(advisor, `${where}.advisor`) };
}
