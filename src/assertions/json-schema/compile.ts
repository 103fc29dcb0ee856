// Turns schemas into closures. A schema is compiled once for each way that dynamic anchors are bound on the way to it,
// so every reference is settled here: nothing is looked up while validating, and every loop shows in advance.
import type { JsonObject } from "../../core/basics/json.js";
import { reject } from "../../core/basics/validate.js";
import { type Step, stepInto } from "../json-path.js";
import { arrayChecks, unevaluatedItems } from "./arrays.js";
import type { Located } from "./document.js";
import { delegate, logicChecks } from "./logic.js";
import { metaschemaCheck } from "./metaschema.js";
import { objectChecks, unevaluatedProperties } from "./objects.js";
import type { References } from "./references.js";
import { scalarChecks } from "./scalars.js";
import { accept, type Compiled, every, failed, type Seen, type Site, type Validate } from "./validate.js";

/** The outermost schema that has each dynamic anchor. */
interface Bindings {
  anchors: ReadonlyMap<string, Located>;
  units: Map<Located, Unit>;
}

interface Unit extends Compiled {
  located: Located;
  bindings: Bindings;
  /** What it hands the same value to. */
  beside: Unit[];
}

const REFERENCES = ["$ref", "$dynamicRef", "$recursiveRef"];

/** Anchors can be combined in exponentially many ways. Schemas in use need a handful. */
const MOST_BINDINGS = 1000;

const ON_VALUES =
  "const enum minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern".split(" ");

/** Draft 7 ignores whatever stands beside a `$ref`, which no author means. Only `formats: false` follows it in that. */
function keywordsAt({ schema, active, dialect }: Located, formats: boolean | undefined): JsonObject {
  if (formats === false || dialect.draft !== "7" || active.$ref === undefined) return active;
  return Object.fromEntries(Object.entries(schema).filter(([key]) => dialect.keywords.has(key)));
}

/** OpenAPI's `nullable: true` allows null beside whatever the schema allows. */
function orNull(check: Validate, { schema }: Located): Validate {
  if (typeof schema === "boolean" || schema.nullable !== true) return check;
  return (value, trace, seen) => value === null || check(value, trace, seen);
}

/** A recording's shape has one type for all numbers, so `integer` looks at the value. */
function readsValues(located: Located, formats: boolean | undefined): boolean {
  const [{ dialect, isOfficial }, active] = [located, keywordsAt(located, formats)];
  if (isOfficial || active.uniqueItems === true || [active.type].flat().includes("integer")) return true;
  if (active.format !== undefined && (formats !== false || dialect.assertsFormats)) return true;
  return ON_VALUES.some((keyword) => active[keyword] !== undefined);
}

function refuseLoops(units: readonly Unit[]): void {
  const cleared = new Set<Unit>();
  const trail = new Set<Unit>();
  function visit(unit: Unit, from: Unit): void {
    if (cleared.has(unit)) return;
    if (trail.has(unit)) {
      const fix = 'Put the reference under a keyword such as "properties" or "items".';
      reject(from.located.place, `loops back to ${unit.located.place} without moving into the value. ${fix}`);
    }
    trail.add(unit);
    for (const next of unit.beside) visit(next, unit);
    trail.delete(unit);
    cleared.add(unit);
  }
  for (const unit of units) visit(unit, unit);
}

/** `unevaluated*` sees what its own schema evaluated, and nothing of its parent's. */
function thenUnevaluated(check: Validate, site: Site): Validate {
  const rest = every([unevaluatedProperties(site), unevaluatedItems(site)]);
  if (rest === accept) return check;
  return (value, trace, seen) => {
    const own: Seen = new Set();
    const isValid = check(value, trace, own) && rest(value, trace, own);
    if (seen) for (const step of own) seen.add(step);
    return isValid;
  };
}

const refusal = (keyword: string): Compiled => ({ validate: (_, trace) => failed(trace, keyword, "is not allowed") });

export function compile(
  { root, follow }: References,
  formats: boolean | undefined,
): { validate: Validate; readsValues: boolean } {
  const units: Unit[] = [];
  const allBindings = new Map<string, Bindings>();

  function bind(outer: Bindings, { resource, place }: Located): Bindings {
    if ([...resource.dynamicAnchors.keys()].every((name) => outer.anchors.has(name))) return outer;
    const anchors = new Map([...resource.dynamicAnchors, ...outer.anchors]);
    const key = JSON.stringify(Array.from(anchors, ([name, target]) => `${name} ${target.place}`).sort());
    const bindings = allBindings.get(key) ?? { anchors, units: new Map() };
    if (allBindings.set(key, bindings).size > MOST_BINDINGS)
      reject(place, `is reached with over ${MOST_BINDINGS} combinations of dynamic anchors. Use "$ref" for some.`);
    return bindings;
  }

  function unitFor(located: Located, outer: Bindings): Unit {
    const bindings = bind(outer, located);
    let unit = bindings.units.get(located);
    if (!unit) {
      unit = { validate: refusal("false").validate, located, bindings, beside: [] };
      bindings.units.set(located, unit);
      units.push(unit);
    }
    return unit;
  }

  function referred({ located, bindings }: Unit, keyword: string): Located {
    const { target, fragment } = follow(located, keyword);
    const isDynamic = keyword !== "$ref" && target.resource.dynamicAnchors.get(fragment) === target;
    return (isDynamic && bindings.anchors.get(fragment)) || target;
  }

  function build(unit: Unit): Validate {
    const { located, bindings } = unit;
    const { active, place, dialect, document, resource } = located;
    if (located.schema === false) return refusal("false").validate;
    if (located.isOfficial) {
      const [anchor] = resource.dynamicAnchors.keys();
      const nested = (anchor !== undefined && bindings.anchors.get(anchor)) || located;
      return metaschemaCheck(dialect.keywords, unitFor(nested, bindings), formats === true);
    }
    const reach = (target: Located, keyword: string, isBeside: boolean): Compiled => {
      if (target.schema === false) return refusal(keyword);
      const inner = unitFor(target, bindings);
      if (isBeside) unit.beside.push(inner);
      return inner;
    };
    const subschema = (keyword: string, step: Step | undefined): Located => {
      const where = stepInto(place, keyword);
      return document.schemas.get(step === undefined ? where : stepInto(where, step)) as Located;
    };
    const site: Site = {
      keywords: keywordsAt(located, formats),
      place,
      checksFormats: dialect.assertsFormats || formats,
      containsEvaluates: dialect.draft === "2020-12",
      below: (keyword, step) => reach(subschema(keyword, step), keyword, false),
      beside: (keyword, step) => reach(subschema(keyword, step), keyword, true),
    };
    const references = REFERENCES.filter((keyword) => active[keyword] !== undefined).map((keyword) =>
      delegate(reach(referred(unit, keyword), keyword, true)),
    );
    const checks = [...scalarChecks(site), objectChecks(site), arrayChecks(site), ...references, ...logicChecks(site)];
    return orNull(thenUnevaluated(every(checks), site), located);
  }

  const top = unitFor(root, { anchors: new Map(), units: new Map() });
  // The list grows while it is read, so a long chain of references needs no stack.
  for (const unit of units) unit.validate = build(unit);
  refuseLoops(units);
  // A broken reference in a definition that nothing uses yet is still a mistake.
  for (const located of root.document.schemas.values()) if (located.active.$ref !== undefined) follow(located, "$ref");
  return { validate: top.validate, readsValues: units.some(({ located }) => readsValues(located, formats)) };
}
