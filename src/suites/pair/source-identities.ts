// The identities by which a source is recognised after a move. No path is part of them. See core/store/moves.ts.
import { type Hasher, shortHash } from "../../core/basics/hash.js";
import { memoize, once } from "../../core/basics/memo.js";
import { groupBy } from "../../core/basics/text.js";
import type { CodeHashes } from "../../tools/code-hashes.js";
import type { CodeReader } from "./reach/code.js";
import type { CheckedTestSuite } from "./spec.js";
import type { SuitePair } from "./suite-files.js";

interface IdentitySetup {
  ports: Hasher;
  suite: Pick<CheckedTestSuite, "judge">;
  hashes: CodeHashes;
  read: CodeReader;
}

/** There is one identity for each way to measure a source. `judgedWith` gives the tests that are read with it. */
export function sourceIdentities(
  { ports, suite, hashes, read }: IdentitySetup,
  pairs: readonly SuitePair[],
  judgedWith: (pair: SuitePair) => readonly string[],
): Record<"asWhole" | "byFunction", (pair: SuitePair) => string> {
  const hashOfAll = (some: readonly string[]): string => shortHash(ports, some.map(hashes.toPaths).join());
  const asWhole = (pair: SuitePair): string => `${hashOfAll([pair.source])}/${hashOfAll(judgedWith(pair))}`;

  /** It is made of the names of the functions, so that an edit to one of them leaves that line of the store alone. */
  const byNames = memoize((source) => {
    const [top, ...functions] = read(source).units();
    return `${shortHash(ports, functions.map(({ name }) => name).join() || (top?.code ?? ""))}/${top?.code}`;
  });

  const sourcesByCode = once(() => groupBy(pairs, ({ source }) => read(source).wholeHash()));
  const hasTwin = (source: string): boolean => (sourcesByCode().get(read(source).wholeHash())?.length ?? 0) > 1;

  // Sources may have the same names, or even the same code. A wrong guess would lose the judge's verdicts or swap
  // the twins' baselines, so there the identity has the hashes of the source and its tests too.
  const byFunction = (pair: SuitePair): string =>
    byNames(pair.source) + (suite.judge || hasTwin(pair.source) ? `/${asWhole(pair)}` : "");

  return { asWhole, byFunction };
}
