import { isRecord, type Json, type JsonObject } from "../../core/basics/json.js";
import { count } from "../../core/basics/text.js";
import { patternOf } from "./pattern.js";
import { eachPart, every, failed, into, type Limit, limits, onlyFor, type Site, type Validate } from "./validate.js";

type Check = Validate<JsonObject>;

const entriesOf = (value: Json | undefined): [string, Json][] => Object.entries((value ?? {}) as JsonObject);

function required(names: readonly string[], keyword: string, problem: string): Check {
  const has =
    (name: string): Check =>
    (object, trace) =>
      Object.hasOwn(object, name) || failed(into(trace, name), keyword, problem);
  return every(names.map(has));
}

function properties(site: Site): Check {
  // Tags go first. Otherwise each wrong alternative of a recursive union walks the whole subtree before it fails.
  const rank = ([, schema]: [string, Json]): number =>
    isRecord(schema) && ("const" in schema || "enum" in schema) ? 0 : 1;
  const declared = entriesOf(site.keywords.properties).sort((a, b) => rank(a) - rank(b));
  return every(
    declared.map(([name]): Check => {
      const inner = site.below("properties", name);
      return (object, trace, seen) => {
        if (!Object.hasOwn(object, name)) return true;
        seen?.add(name);
        return inner.validate(object[name] as Json, into(trace, name));
      };
    }),
  );
}

function undeclared(site: Site): Check[] {
  const sources = Object.keys(site.keywords.patternProperties ?? {});
  const patterns = sources.map((source) => patternOf(source) as RegExp);
  const checks = patterns.map((regex, index) =>
    eachPart(site.below("patternProperties", sources[index]), (key: string) => regex.test(key)),
  );
  if (site.keywords.additionalProperties === undefined) return checks;
  const declared = new Set(Object.keys(site.keywords.properties ?? {}));
  const isAdditional = (key: string): boolean => !declared.has(key) && !patterns.some((regex) => regex.test(key));
  return [...checks, eachPart(site.below("additionalProperties"), isAdditional)];
}

function propertyNames(site: Site): Check | undefined {
  if (site.keywords.propertyNames === undefined) return undefined;
  const inner = site.below("propertyNames");
  return (object, trace) => {
    const wrong = Object.keys(object).filter((key) => !inner.validate(key));
    for (const key of wrong) failed(into(trace, key), "propertyNames", "has a name that is not allowed");
    return wrong.length === 0;
  };
}

function dependents(site: Site, keyword: string): Check[] {
  return entriesOf(site.keywords[keyword]).map(([name, demand]) => {
    const inner = Array.isArray(demand)
      ? { validate: required(demand as string[], keyword, `is missing, though "${name}" is there`) }
      : site.beside(keyword, name);
    return (object, trace, seen) => !Object.hasOwn(object, name) || inner.validate(object, trace, seen);
  });
}

const someProperties = (n: number): string => count(n, "property", "properties");

const SIZES: Limit<JsonObject>[] = [
  ["minProperties", (object, n) => Object.keys(object).length >= n, (n) => `has fewer than ${someProperties(n)}`],
  ["maxProperties", (object, n) => Object.keys(object).length <= n, (n) => `has more than ${someProperties(n)}`],
];

export function objectChecks(site: Site): Validate {
  return onlyFor<JsonObject>(isRecord, [
    required((site.keywords.required ?? []) as string[], "required", "is missing"),
    ...limits(site, SIZES),
    properties(site),
    ...undeclared(site),
    propertyNames(site),
    ...["dependencies", "dependentRequired", "dependentSchemas"].flatMap((keyword) => dependents(site, keyword)),
  ]);
}

export function unevaluatedProperties(site: Site): Validate | undefined {
  if (site.keywords.unevaluatedProperties === undefined) return undefined;
  return onlyFor(isRecord, [eachPart(site.below("unevaluatedProperties"), (key, seen) => !seen?.has(key))]);
}
