// Whether a member asserts, by itself or through the helpers that it calls.
import { memoize } from "../../core/basics/memo.js";
import { listedPattern } from "../assertion-functions.js";
import { type Body, bodyOf, type Chain, isDead, type Statement } from "./body.js";
import { type Check, checkOf, isEffective } from "./checks.js";
import type { Member, Type } from "./declarations.js";
import type { Units } from "./support.js";
import { enclosing } from "./tests.js";
import { flat, has } from "./token-runs.js";

/** A call that asserts, or may. `helpers` are the methods that it may mean, where those are in sight. */
export interface Lead {
  chain: Chain;
  name: string;
  helpers: readonly Member[];
  isSure: boolean;
  /** It is among the suite's `assertionFunctions`. */
  isListed?: true | undefined;
}

export interface Reader extends Units {
  bodyOf(member: Member): Body;
  checksOf(member: Member): Check[];
  /** Each `throw` that is a check written by hand. */
  throwsOf(member: Member): Statement[];
  leadsOf(member: Member): Lead[];
  /** A type with its other parts, the types around it and its bases, as far as they are in sight. */
  familyOf(type: Type): Type[];
}

const ASSERTS = /^(?:Assert|Verify|Expect|Should)(?![a-z])|(?:Match|To)(?:Inline)?Snapshot|^(?:Approve|Approvals)$/;
const ASSERTING_CLASS = /Assert(?:s|ions?|Ex|Helpers?|Extensions)?$|^(?:Verifier|Approvals|Snapshot|Check|Verify\w*)$/;
const MAY_ASSERT =
  /^(?:Check|Ensure|Must|Confirm|Require|Then|Given)(?![a-z])|Assert|Verif|Should|^BDDfy$|Throws|^QuickCheck/;
/** Every object has these, or many do, so the name says nothing of which method is meant. */
const COMMON = /^(?:Dispose|DisposeAsync|ToString|Equals|GetHashCode|GetEnumerator|MoveNext|Add|Write|Read|nameof)$/;
const FRAMEWORK_BASE = /^I[A-Z]|^(?:object|Exception|Attribute)$/;

/** A throw in a callback that is handed to the code stands for a failure of what the code uses. */
const isByHand = ({ run, frames }: Statement): boolean =>
  run[0]?.text === "throw" &&
  run.length > 1 &&
  !has(run, /^NotImplementedException$/) &&
  !frames.some(({ sort }) => sort === "function" || sort === "local") &&
  (frames.some(({ sort }) => /^(?:if|switch|loop)$/.test(sort)) || has(run, /Assert|Xunit/));

export function readerOf(units: Units, assertionFunctions: readonly string[]): Reader {
  const listed = listedPattern(assertionFunctions);
  const body = memoize(bodyOf);
  const checksOf = memoize((member: Member) => body(member).chains.flatMap((chain) => checkOf(chain) ?? []));
  const throwsOf = (member: Member): Statement[] => body(member).statements.filter(isByHand);
  const typesNamed = ({ unit }: Type, name: string): Type[] => units.supportOf(unit).typesNamed(name);

  const familyOf = memoize((type: Type): Type[] => {
    const family = new Set(enclosing(type));
    for (const each of family) {
      const parts = each.before.includes("partial") ? typesNamed(each, each.name) : [];
      for (const part of parts) if (part.fullName === each.fullName) family.add(part);
      for (const base of each.bases.flatMap((name) => typesNamed(each, name))) family.add(base);
    }
    return [...family];
  });
  const methodsOf = (types: readonly Type[], name: string): Member[] =>
    types.flatMap(familyOf).flatMap(({ members }) => members.filter((each) => each.name === name));

  /** The types of test support that a member names, itself or by a field or method of its family that it uses. */
  const typesAround = memoize((member: Member): Type[] => {
    const wordsOf = (each: Member): string[] => [
      ...each.before,
      ...flat([...(each.parameters?.flat() ?? []), ...each.body]).map(({ text }) => text),
    ];
    const own = new Set(wordsOf(member));
    const used = familyOf(member.type).flatMap(({ members }) => members.filter(({ name }) => own.has(name)));
    const names = new Set([...own, ...used.flatMap(wordsOf)]);
    return [...names].flatMap((name) => (/^[A-Z]/.test(name) ? typesNamed(member.type, name) : []));
  });

  /** `guessed`: by the name alone, as the type of what it is called on is not known. */
  function resolve(member: Member, { links, isNew }: Chain, index: number): { helpers: Member[]; guessed?: true } {
    const { type } = member;
    const [name = "", owner] = [links[index]?.name, links[index - 1]];
    if (isNew && links.findIndex(({ args }) => args) === index)
      return { helpers: methodsOf(typesNamed(type, name), name), guessed: true };
    if (!owner || /^(?:this|base)$/.test(owner.name)) {
      const imported = type.unit.staticUsings.flatMap((used) => typesNamed(type, used));
      return { helpers: methodsOf([type, ...imported], name) };
    }
    const statics = owner.args ? [] : methodsOf(typesNamed(type, owner.name), name);
    if (statics.length > 0) return { helpers: statics };
    const extensions = units.supportOf(type.unit).extensionsNamed(name);
    if (extensions.length > 0) return { helpers: extensions };
    return { helpers: COMMON.test(name) ? [] : methodsOf(typesAround(member), name), guessed: true };
  }

  /** A call that leads out of sight is judged by its name, and by whether the test's class may have inherited it. */
  function byName(member: Member, { links }: Chain, index: number): boolean | undefined {
    const [name = "", owner = ""] = [links[index]?.name, links[index - 1]?.name];
    // It only starts an assertion, which a later statement may or may not finish.
    if (name === "Should") return false;
    if (ASSERTS.test(name) || (ASSERTING_CLASS.test(owner) && !/^(?:Classic)?Assert$/.test(owner))) return true;
    if (MAY_ASSERT.test(name) && !links.some((link) => /^(?:Setup\w*|When|CallTo)$/.test(link.name))) return false;
    // Roslyn's packages for testing analyzers have a test as an object.
    if (/^Run(?:Async)?$/.test(name) && has(member.body, /[tT]est$/)) return false;
    const { isUnreadable } = units.supportOf(member.type.unit);
    if (isUnreadable(owner) || isUnreadable(name)) return false;
    if (!/^(?:|this|base)$/.test(owner) || index > 1 || !/^[A-Z]/.test(name)) return undefined;
    const isInherited = familyOf(member.type).some((type) =>
      type.bases.some((base) => !FRAMEWORK_BASE.test(base) && typesNamed(type, base).length === 0),
    );
    const isLocal = new RegExp(String.raw`[\w>?\]] ${name}(?:<[\w, ]*>)?\(.*\)\s*(?:\{|=>)`);
    const isImported = member.type.unit.staticUsings.some((used) => /Assert|Test|Verif/.test(used));
    return (isInherited || isImported) && !isLocal.test(textOf(member)) ? false : undefined;
  }

  interface Call extends Pick<Lead, "chain" | "name" | "helpers" | "isListed"> {
    guessed?: true;
    /** Without helpers: true where it surely asserts, and false where it may. */
    said: boolean | undefined;
  }

  const callsOf = memoize((member: Member): Call[] => {
    const checked = new Set(checksOf(member).map(({ chain }) => chain));
    const chains = body(member).chains.filter((chain) => !checked.has(chain));
    return chains.flatMap((chain) =>
      chain.links.flatMap(({ name, args }, index): Call[] => {
        const path = chain.links.slice(0, index + 1).map((link) => link.name);
        if (args && listed?.test(path.join("."))) return [{ chain, name, helpers: [], said: true, isListed: true }];
        // A method that is handed on, as in `cases.ForEach(CheckCase)`, is called too.
        const isHandedOn = !args && chain.links.length === 1 && /^[A-Z]/.test(name);
        if (!args && !isHandedOn) return [];
        const found = resolve(member, chain, index);
        const isKnown = isHandedOn || (found.helpers.length > 0 && !found.guessed);
        // One that is named like an assertion may only have to finish.
        const isVague = found.helpers.some(
          ({ before, body }) => before.includes("abstract") || (ASSERTS.test(name) && body.length > 0),
        );
        const isMade = chain.isNew && index === 0;
        const said = isVague ? false : isKnown || isMade ? undefined : byName(member, chain, index);
        return [{ chain, name, ...found, said }];
      }),
    );
  });

  /** True where one of the members surely asserts, and false where one may. */
  const reach = memoize((start: Member): boolean | undefined => {
    const seen = new Map([[start, true]]);
    let found: boolean | undefined;
    for (const [member, isSure] of seen) {
      const isChecked = checksOf(member).some((check) => isEffective(check) && !isDead(check.chain));
      if (isSure && (isChecked || callsOf(member).some(({ said }) => said))) return true;
      if (isChecked || throwsOf(member).length > 0) found = false;
      for (const { helpers, guessed, said } of callsOf(member)) {
        if (said !== undefined) found = false;
        for (const helper of helpers) if (!seen.has(helper)) seen.set(helper, isSure && !guessed);
      }
    }
    return found;
  });

  const leadsOf = memoize((member: Member): Lead[] =>
    callsOf(member).flatMap(({ guessed, said, ...call }) => {
      const reached = call.helpers.filter((helper) => helper !== member).map(reach);
      if (said === undefined && reached.every((each) => each === undefined)) return [];
      return [{ ...call, isSure: said === true || (!guessed && reached.includes(true)) }];
    }),
  );

  return { ...units, bodyOf: body, checksOf, throwsOf, leadsOf, familyOf };
}

export const textOf = ({ type, start, end }: Member): string => type.unit.text.slice(start, end);
