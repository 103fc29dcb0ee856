import type { Json } from "../../core/basics/json.js";
import { count } from "../../core/basics/text.js";
import { firstRepeat } from "./identity.js";
import type { Limit, Seen, Site, Validate } from "./validate.js";
import { eachPart, failed, into, limits, onlyFor } from "./validate.js";

type Check = Validate<Json[]>;

function each(site: Site, keyword: string, applies: (index: number, seen?: Seen) => boolean): Check | undefined {
  return site.keywords[keyword] === undefined ? undefined : eachPart(site.below(keyword), applies);
}

function items(site: Site): (Check | undefined)[] {
  const [head, tail] = Array.isArray(site.keywords.items) ? ["items", "additionalItems"] : ["prefixItems", "items"];
  const tuple = ((site.keywords[head] ?? []) as Json[]).map((_, index): Check => {
    const inner = site.below(head, index);
    return (list, trace, seen) => {
      if (index >= list.length) return true;
      seen?.add(index);
      return inner.validate(list[index] as Json, into(trace, index));
    };
  });
  return [...tuple, each(site, tail, (index) => index >= tuple.length)];
}

function contains(site: Site): Check | undefined {
  if (site.keywords.contains === undefined) return undefined;
  const inner = site.below("contains");
  const { minContains: min = 1, maxContains: max = Infinity } = site.keywords as Record<string, number>;
  const tooFew = `has fewer than ${count(min, "matching item")}`;
  const tooMany = `has more than ${count(max, "matching item")}`;
  const lowerKeyword = site.keywords.minContains === undefined ? "contains" : "minContains";
  return (list, trace, seen) => {
    const noted = site.containsEvaluates ? seen : undefined;
    let matched = 0;
    for (let index = 0; index < list.length; index++) {
      if (matched >= min && max === Infinity && !noted) return true;
      if (!inner.validate(list[index] as Json)) continue;
      matched++;
      noted?.add(index);
    }
    if (matched < min) return failed(trace, lowerKeyword, tooFew);
    return matched <= max || failed(trace, "maxContains", tooMany);
  };
}

const unique: Check = (list, trace) => {
  const repeat = firstRepeat(list);
  return repeat < 0 || failed(into(trace, repeat), "uniqueItems", "repeats an earlier item");
};

const SIZES: Limit<Json[]>[] = [
  ["minItems", (list, n) => list.length >= n, (n) => `has fewer than ${count(n, "item")}`],
  ["maxItems", (list, n) => list.length <= n, (n) => `has more than ${count(n, "item")}`],
];

export function arrayChecks(site: Site): Validate {
  return onlyFor<Json[]>(Array.isArray, [
    ...limits(site, SIZES),
    ...items(site),
    contains(site),
    site.keywords.uniqueItems === true ? unique : undefined,
  ]);
}

export function unevaluatedItems(site: Site): Validate {
  return onlyFor(Array.isArray, [each(site, "unevaluatedItems", (index, seen) => !seen?.has(index))]);
}
