// Tells a file that replaygate wrote from any other, so that `--output` replaces nothing else. Each format is known by
// how it starts or ends, which must also hold for the files of earlier releases.

/** The first line of a patch from `improve`. `git apply` and `patch` ignore what comes before the first file. */
export const PATCH_MARK = "# A patch from replaygate improve\n";

/** The first and the last bytes of a file, each read as Latin-1. In a short file they overlap. */
export interface Ends {
  head: string;
  tail: string;
}

const SIGNATURES: Record<string, { head?: RegExp; tail?: RegExp }> = {
  pretty: { tail: /\(\d+ pass, \d+ fail, \d+ unevaluable; exit \d\)\r?\n(?:Next: .*\r?\n)?$/ },
  json: { head: /^\{\s*"formatVersion":\s*\d+,\s*"exitCode":\s*\d,/ },
  junit: { head: /^<\?xml [^>]*>\s*<testsuites name="replaygate"/ },
  markdown: { head: /^## .*\s+replaygate(?:, shard \d+ of \d+)?: \d+ pass, \d+ fail, / },
  github: { head: /^::(?:error|warning|notice) [^\n]*?title=replaygate/ },
  sarif: { head: /^\{\s*"\$schema":[^{]*\{\s*"tool":\s*\{\s*"driver":\s*\{\s*"name":\s*"replaygate"/ },
  csv: { head: /^suite,case,assertion,kind,status,score,cause,change,/ },
  html: { head: /^<!doctype html>[\s\S]*?"data:,">\s*<title>[^<]* replaygate(?: compare)?<\/title>/ },
  // Spreadsheet programs put their document properties after the styles.
  xlsx: {
    head: /^PK[\s\S]{28}\[Content_Types\]\.xml/,
    tail: /xl\/worksheets\/sheet\d+\.xmlPK[\s\S]{44}xl\/styles\.xmlPK[\s\S]{20}$/,
  },
  "compare as text": { tail: /A\s+dash\s+is\s+a\s+missing\s+figure\.\s+(?:To see why [\s\S]{0,200})?$/ },
  "evaluate as JSON": { head: /^\{\s*"results":\s*\{\s*"evaluations":\s*\[\s*\{\s*"sourceFile":/ },
  "evaluate as CSV": { head: /^Source File,Test File,[\s\S]*?,COMBINED SCORE,Error\r?\n/ },
  patch: { head: new RegExp(`^${PATCH_MARK}`) },
};

export function isOwnReport(ends: Ends): boolean {
  return Object.values(SIGNATURES).some(
    ({ head, tail }) => (head?.test(ends.head) ?? true) && (tail?.test(ends.tail) ?? true),
  );
}
