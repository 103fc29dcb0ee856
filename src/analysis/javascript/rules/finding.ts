// How a JavaScript rule makes a finding.
import type { Declared, FindingMessage, StaticFinding } from "../../language.js";
import type { Place } from "../test-files/module.js";
import type { Test } from "../test-files/test-file.js";

/** The revision of the criteria that first saw tests which are declared through an extension of a runner. */
export const EXTENSIONS_REVISION = 2;

/** Describes a test without its syntax tree. */
export function declared({ sort, title, label, parent, site, hasSubtests }: Test): Declared {
  const { start, end } = site.node;
  return { sort, title, label, parent: parent && declared(parent), start, end, hasSubtests };
}

export const findingAt = ({ node, scope }: Place, test: Test | undefined, message: FindingMessage): StaticFinding => ({
  file: scope.module.file,
  offset: node.start,
  test: test && declared(test),
  ...(test?.isExtended && { since: EXTENSIONS_REVISION }),
  ...message,
});

export const certain = (finding: StaticFinding, isCertain = true): StaticFinding => ({ ...finding, isCertain });
