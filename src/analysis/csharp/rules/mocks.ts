// The rule against a test that checks a mock of the class under test.
import { OWN_STUB } from "../../messages.js";
import type { Chain } from "../body.js";
import { isEffective } from "../checks.js";
import { has } from "../token-runs.js";
import { checksOtherwise } from "./asserting.js";
import { findingAt, type Rule } from "./rule.js";

/** Moq, NSubstitute and FakeItEasy. */
const MAKES_MOCK = /^(?:Mock|Mock\.Of|Substitute\.For|A\.Fake)$/;
const STUBS = /^(?:Setup\w*|Returns\w*|CallTo)$/;

function mockedType({ links }: Chain): string | undefined {
  const last = links.findIndex(({ typeArguments }) => typeArguments.length > 0);
  const maker = links.slice(0, last + 1).map(({ name }) => name);
  return MAKES_MOCK.test(maker.join(".")) ? links[last]?.typeArguments[0]?.text : undefined;
}

/** A mock of a class runs whatever is not stubbed, so it is a finding only where the test calls nothing else. */
export const mockedSubjects: Rule = (reading) =>
  reading.tests.flatMap((test) => {
    const { chains } = reading.bodyOf(test);
    const made = chains.find((chain) => reading.source?.types.some(({ name }) => name === mockedType(chain)));
    if (!made || has(test.body, /^Calls?Base/)) return [];
    const checks = reading.checksOf(test).filter(isEffective);
    const stubbing = new Set(
      chains.filter(({ links }) => links.some(({ name }) => STUBS.test(name))).map((it) => it.statement),
    );
    const callsIn = (some: readonly Chain[]): string[] =>
      some.flatMap(({ links }) => links.flatMap(({ name, args }) => (args ? [name] : [])));
    const stubbed = callsIn(chains.filter(({ statement }) => stubbing.has(statement)));
    const used = chains
      .filter((chain) => chain !== made && !stubbing.has(chain.statement))
      .flatMap((chain) => {
        const names = callsIn([chain]);
        if (!checks.some((check) => check.chain === chain))
          return /^(?:Is|Has)$/.test(chain.links[0]?.name ?? "") ? [] : names;
        const should = names.findIndex((name) => name.startsWith("Should"));
        return should < 0 ? [] : names.slice(0, should);
      });
    const isOwnStub = checks.length > 0 && used.length > 0 && used.every((name) => stubbed.includes(name));
    return isOwnStub && !checksOtherwise(test, reading) ? [findingAt(test, OWN_STUB, made.start)] : [];
  });
