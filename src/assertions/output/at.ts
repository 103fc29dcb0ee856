// Aims an assertion at a part of the output.
//
// Each check inside a combination is aimed by itself, so that it stays a check of the case, with its own recordings
// and its own verdict from before redaction. With a wildcard, such a check lists its verdict on every item under
// `each`, and the combination is then made item by item.
import type { Check, Scope } from "../../core/assertion.js";
import { isInputError } from "../../core/basics/errors.js";
import { verdictOfError } from "../../core/error-verdict.js";
import { type Decided, gravest, isUnevaluable, scoreOf, type Verdict } from "../../core/verdict.js";
import { asPartOf, findingsIn, verdictFrom } from "../findings.js";
import { hasWildcard, type Path, path as pathValidator } from "../json-path.js";
import { joinSnapshots } from "../snapshot.js";
import { assertion as assertionValidator } from "./combine.js";
import type { Assertion, Output } from "./output.js";
import { type Part, partsAt } from "./parts.js";

/** A verdict with those on the items that it was made from. A recording keeps no places, as they may hold raw keys. */
type Itemized = Verdict & { places?: string[] | undefined };

/** Passes where every item passes, with the lowest score. One more item that fails is a new finding. */
function ofEveryItem({ each = [], places = [] }: Pick<Itemized, "each" | "places">): Verdict {
  const labelOf = (index: number): string => places[index] ?? `item ${index + 1}`;
  const decided = each.filter((verdict): verdict is Decided => !isUnevaluable(verdict));
  const [lowest] = decided.toSorted((a, b) => scoreOf(a) - scoreOf(b));
  if (lowest && decided.some(({ status }) => status === "fail")) {
    const findings = each.flatMap((verdict, index) =>
      verdict.status === "pass"
        ? []
        : findingsIn(verdict).map(({ sole: _sole, inMessage: _told, ...own }) => asPartOf("item", labelOf(index), own)),
    );
    return { ...lowest, ...verdictFrom(findings) };
  }
  const shown = gravest(each.filter(isUnevaluable)) ?? (lowest as Decided);
  const label = labelOf(each.indexOf(shown));
  return shown.message && !shown.message.includes(label) ? { ...shown, message: `${label}: ${shown.message}` } : shown;
}

const withItems = (each: Verdict[], places: string[] | undefined): Itemized => ({
  ...ofEveryItem({ each, places }),
  each,
  places,
});

const outputsAt = (output: Output, path: Path): Output[] =>
  partsAt(output, path).flatMap(({ evidence }) => (isUnevaluable(evidence) ? [] : [evidence]));

type Runner = Check<Output>["check"];

function onOnePart(path: Path, check: Runner): Runner {
  return (output, scope, name) => {
    const [{ evidence }] = partsAt(output, path) as [Part];
    return isUnevaluable(evidence) ? evidence : check(evidence, scope, name);
  };
}

/** An item that the check cannot read must not hide the failure of another, so an error is that item's verdict. */
async function onItem({ evidence }: Part, check: Runner, scope: Scope, name: string): Promise<Verdict> {
  try {
    return isUnevaluable(evidence) ? evidence : await check(evidence, scope, name);
  } catch (error) {
    if (isInputError(error)) throw error;
    return verdictOfError(error, "the assertion", scope);
  }
}

function onEachItem(path: Path, check: Runner, finish: (verdict: Itemized, scope: Scope) => Verdict): Runner {
  return async (output, scope, name) => {
    const parts = partsAt(output, path);
    const each = await Promise.all(parts.map((part, index) => onItem(part, check, scope, `${name}/item-${index + 1}`)));
    const places = parts.map(({ place }) => place);
    return finish(withItems(each, places), scope);
  };
}

/** A part with no items, such as one whose recording is stale, has its one verdict for every item. */
function itemByItem(combine: (verdicts: Verdict[]) => Verdict, verdicts: Itemized[]): Itemized {
  const items = verdicts.find(({ each }) => each)?.each ?? verdicts.slice(0, 1);
  const each = items.map((_, index) => combine(verdicts.map((verdict) => verdict.each?.[index] ?? verdict)));
  return withItems(each, verdicts.find(({ places }) => places)?.places);
}

const ofOneSnapshot = (verdict: Itemized, scope: Scope): Verdict =>
  verdict.status === "pass" ? joinSnapshots(verdict.each ?? [], scope) : ofEveryItem(verdict);

/** `isPart` says that the verdict goes to a combination which was aimed with the same path. */
function aim(path: Path, inner: Assertion, isPart: boolean): Assertion {
  const isWild = hasWildcard(path);
  const finish = (verdict: Itemized): Verdict => (isPart ? verdict : ofEveryItem(verdict));
  const label = {
    id: `at(${path.text},${inner.id})`,
    params: { path: path.text, assertion: { id: inner.id, params: inner.params } },
    aimed: { path, assertion: inner },
  };
  if ("parts" in inner) {
    const parts = inner.parts.map((part) => aim(path, part, true));
    const combine = (verdicts: Verdict[]): Verdict => finish(itemByItem(inner.combine, verdicts));
    return { ...inner, ...label, parts, ...(isWild && { combine }) };
  }
  const { check, compares, waysMet, reads } = inner;
  return {
    ...inner,
    ...label,
    // A path may lead into JSON text, whose shape a recording does not describe.
    reads: reads === "shape" ? undefined : reads,
    check: isWild ? onEachItem(path, check, inner.isSnapshot ? ofOneSnapshot : finish) : onOnePart(path, check),
    ...(compares && { compares: (output: Output) => outputsAt(output, path).flatMap(compares) }),
    ...(waysMet && { waysMet: (output: Output) => outputsAt(output, path).flatMap(waysMet) }),
  };
}

/**
 * Aims an assertion at one part of the output, which it sees as if that were the whole. With `*` in the path, every
 * item must pass. A path that is not there, or a wildcard over an empty list, is unevaluable.
 *
 * @example at("answer", contains("3 to 5 days"))
 */
export function at(path: string, assertion: Assertion): Assertion {
  const checked = pathValidator(path, "at: path");
  return aim(checked, assertionValidator(assertion, `at("${path}"): assertion`), false);
}

/** Gives the assertion that `at` was given, or the same one where it is not aimed. */
export function unaimed<A extends object>(assertion: A): A {
  const { aimed } = assertion as Pick<Assertion, "aimed">;
  return aimed ? unaimed(aimed.assertion as A) : assertion;
}
