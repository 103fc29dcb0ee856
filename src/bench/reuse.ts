// Checks that `record` keeps no mutant as detected that `record --force` finds undetected, and exits 1 if it does.
//
// One project holds several copies of each program in support/reuse-parts.ts, and no copy loads another. A round makes
// or undoes one edit in each copy, so that one `record` and one `record --force` serve them all. The forced one runs on
// a second project with no store, and the first keeps its store through all rounds, as a repository would.
//
// Usage: npm run bench reuse [EDITS] [SEED] [COPIES OF EACH PROGRAM]

import { createHash } from "node:crypto";
import { cpSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../core/basics/text.js";
import { sum } from "../core/gate/statistics.js";
import type { Result } from "../core/result.js";
import { writeWithFolders } from "../host/disk.js";
import { withScratchFolder } from "../host/processes/cleanup.js";
import { cachedPackages } from "../tools/tool-cache.js";
import { commandsIn, type Timed } from "./support/commands.js";
import { PARTS, type Part } from "./support/reuse-parts.js";

const [wanted = 200, seed = 1, copiesOfEach = 5] = process.argv.slice(2).map(Number);
// Stryker's plugin for mocha tries a mutant without starting a process, which makes it the cheapest runner.
const mocha = await cachedPackages(["mocha@11.8.0"], { install: true, notify: console.error });

interface Copy {
  folder: string;
  part: Part;
  /** The edits that are made at present. */
  made: Set<string>;
}

/** Gives a text's place in a random order, which the seed decides. */
const lot = (text: string): string => createHash("sha256").update(`${seed} ${text}`).digest("hex");

function editsOf(part: Part): string[] {
  const edits: string[] = [];
  part((edit, before) => {
    edits.push(edit);
    return before;
  });
  return edits;
}

/**
 * Chooses a copy's edit for a round. One made edit often hides what the next would do, so a copy that has made two
 * undoes one of them.
 */
function nextEdit({ folder, part, made }: Copy, round: number): string {
  const choices = made.size < 2 ? editsOf(part).filter((edit) => !made.has(edit)) : [...made];
  const place = (edit: string): string => lot(`${folder} ${round} ${edit}`);
  return choices.sort((a, b) => compareText(place(a), place(b)))[0] as string;
}

function write(root: string, { folder, part, made }: Copy): void {
  rmSync(join(root, folder), { recursive: true, force: true });
  const files = part((edit, before, after) => (made.has(edit) ? after : before));
  for (const [path, text] of Object.entries(files)) if (text) writeWithFolders(join(root, folder, path), text);
}

/** Says for each mutant of a copy whether it is detected. A source with no score counts as one undecided item. */
function statuses(results: readonly Result[], { folder }: Copy): Map<string, "detected" | "undetected" | "undecided"> {
  const found: ReturnType<typeof statuses> = new Map();
  for (const { case: source, status, cleared = [], findings = [] } of results) {
    if (!source.startsWith(`${folder}/`)) continue;
    if (status === "unevaluable") found.set(source, "undecided");
    for (const id of cleared) found.set(`${source} ${id}`, "detected");
    for (const { id } of findings) found.set(`${source} ${id}`, "undetected");
  }
  return found;
}

/** Compares the kept results of one copy with the forced ones of this round and the last. */
function compare(copy: Copy, results: Record<"kept" | "forced" | "before", Result[]>) {
  const [kept, forced, before] = [
    statuses(results.kept, copy),
    statuses(results.forced, copy),
    statuses(results.before, copy),
  ];
  const ids = [...new Set([...kept.keys(), ...forced.keys()])];
  const having = (side: typeof kept, status: string, forcedStatus: string): string[] =>
    ids.filter((id) => side.get(id) === status && forced.get(id) === forcedStatus);
  const [unsound, tooStrict] = [having(kept, "detected", "undetected"), having(kept, "undetected", "detected")];
  const isOdd = (id: string): boolean => kept.get(id) !== forced.get(id) || kept.get(id) === "undecided";
  return {
    compared: ids,
    lost: having(before, "detected", "undetected"),
    unsound,
    tooStrict,
    odd: ids.filter((id) => isOdd(id) && !unsound.includes(id) && !tooStrict.includes(id)),
  };
}

const mutantsTried = ({ stdout }: Timed): number => Number(/\((\d+) mutants? tried\)/.exec(stdout)?.[1] ?? 0);

async function measure(scratch: string): Promise<void> {
  const [root, other] = [join(scratch, "kept"), join(scratch, "forced")];
  const [keeping, forcing] = [commandsIn(root), commandsIn(other)];
  const copies = Object.entries(PARTS).flatMap(([name, part]) =>
    Array.from({ length: copiesOfEach }, (_, index): Copy => ({ folder: `${name}${index}`, part, made: new Set() })),
  );
  const manifest = { type: "module", scripts: { test: 'mocha "*/test/*.test.*js"' }, devDependencies: { mocha: "*" } };
  writeWithFolders(join(root, "package.json"), JSON.stringify(manifest));
  writeWithFolders(join(root, "unit.suite.json"), JSON.stringify({ name: "unit", pairs: "auto" }));
  symlinkSync(join(mocha, "node_modules"), join(root, "node_modules"), "junction");
  for (const copy of copies) write(root, copy);
  keeping.gate("record");
  let before = keeping.mutationResults();

  const outcomes: (ReturnType<typeof compare> & { edit: string })[] = [];
  const tried = { kept: 0, forced: 0 };
  for (let round = 0; outcomes.length < wanted; round++) {
    const edited = copies.slice(0, wanted - outcomes.length).map((copy) => {
      const edit = nextEdit(copy, round);
      if (!copy.made.delete(edit)) copy.made.add(edit);
      write(root, copy);
      return { copy, edit };
    });
    tried.kept += mutantsTried(keeping.gate("record"));
    rmSync(other, { recursive: true, force: true });
    cpSync(root, other, { recursive: true, filter: (path) => !path.endsWith(".m2aitestkit") });
    tried.forced += mutantsTried(forcing.gate("record", "--force"));
    const results = { kept: keeping.mutationResults(), forced: forcing.mutationResults(), before };
    for (const { copy, edit } of edited) {
      const outcome = compare(copy, results);
      outcomes.push({ ...outcome, edit });
      const step = `Round ${round + 1}, ${copy.made.has(edit) ? "made" : "undid"} "${edit}"`;
      for (const fault of ["unsound", "tooStrict", "odd"] as const)
        for (const id of outcome[fault]) console.error(`${step}: ${fault}: ${id}`);
    }
    console.error(`${outcomes.length} of ${wanted} edits`);
    before = results.forced;
  }

  const columns = ["compared", "lost", "unsound", "tooStrict", "odd"] as const;
  function row(name: string, some: typeof outcomes): string {
    const totals = columns.map((column) => sum(some.map((outcome) => outcome[column].length)));
    return `| ${[name, some.length, ...totals].join(" | ")} |`;
  }
  const kindOf = ({ edit }: { edit: string }): string => edit.slice(0, edit.indexOf(":"));
  console.log(
    "| Kind of edit | Edits | Mutants compared | No longer detected | Wrongly kept as detected | Wrongly kept as undetected | Undecided, or on one side only |",
  );
  console.log(`|${"---|".repeat(columns.length + 2)}`);
  for (const kind of [...new Set(outcomes.map(kindOf))].sort())
    console.log(
      row(
        kind,
        outcomes.filter((outcome) => kindOf(outcome) === kind),
      ),
    );
  console.log(
    `${row("All", outcomes)}\n\nSeed ${seed}. \`record\` tried ${tried.kept} mutants, and \`--force\` ${tried.forced}.`,
  );
  if (outcomes.some(({ unsound, odd }) => unsound.length + odd.length > 0)) process.exitCode = 1;
}

await withScratchFolder(measure);
