// What the judge is told about a pair besides its text. It is derived from that text, and never an input.
import { labelledLanguageOf, languageOf } from "../../analysis/languages.js";
import { type Profile, profileLines } from "../../analysis/profile.js";
import { listSome } from "../../core/basics/text.js";

export interface PairFile {
  path: string;
  text: string;
}

/** A long name could be a sentence for the judge. */
function packagesOf(files: readonly PairFile[]): string[] {
  const names = files.flatMap((file) => labelledLanguageOf(file.path)?.language.packagesIn(file.text) ?? []);
  return [...new Set(names)].filter((name) => name.length <= 60).sort();
}

function frameworkOf(tests: readonly PairFile[], runner: string | undefined): string | undefined {
  // `dotnet` runs several frameworks.
  if (runner !== undefined && runner !== "dotnet") return runner === "node" ? "node:test" : runner;
  const imported = packagesOf(tests);
  const known = tests.flatMap((file) => Object.entries(labelledLanguageOf(file.path)?.language.frameworks ?? {}));
  return known.find(([name]) => imported.includes(name))?.[1];
}

/** A sentence for each fact. All of a pair's criteria get the same ones, so a new sort of fact goes in this list. */
export function pairFacts(source: PairFile, tests: readonly PairFile[], runner: string | undefined): string[] {
  const languages = [...new Set([source, ...tests].flatMap((file) => labelledLanguageOf(file.path)?.label ?? []))];
  const framework = frameworkOf(tests, runner);
  const [ofSource, ofTests] = [packagesOf([source]), packagesOf(tests)];
  return [
    languages.length > 0 && `The language is ${languages.join(" and ")}. Judge by its idioms.`,
    framework !== undefined && `The test framework is ${framework}. Judge by what it offers.`,
    ofSource.length > 0 && `The source imports ${listSome(ofSource, 30)}.`,
    ofTests.length > 0 && `The tests import ${listSome(ofTests, 30)}.`,
  ].filter((fact) => fact !== false);
}

/** A name can come from a quoted key, and so be a sentence for the judge. Cut short, it could be half a secret. */
function withPlainNames(profile: Profile): Profile {
  const plain = <T extends string | undefined>(name: T): T | string =>
    name === undefined || /^[\p{L}\p{N}_$#.@/:-]{1,60}$/u.test(name) ? name : "(name left out)";
  return {
    ...profile,
    functions: profile.functions.map((each) => ({ ...each, name: plain(each.name) })),
    errors: profile.errors.map((each) => ({ ...each, class: plain(each.class), function: plain(each.function) })),
    boundaries: profile.boundaries.map((each) => ({ ...each, name: plain(each.name) })),
  };
}

const LONGEST_PROFILE = 2000;

/** A fact for each part of the source's profile. Long lists are cut, and say so. */
export function profileFacts({ path, text }: PairFile): string[] {
  const read = languageOf(path)?.profile?.(text, path);
  if (read === undefined || "status" in read) return [];
  const profile = withPlainNames(read);
  for (let most = 20; ; most >>= 1) {
    const facts = profileLines(profile, most)
      .join("\n")
      .replaceAll(":\n  ", ": ")
      .replaceAll("\n  ", "; ")
      .split("\n")
      .map((part) => `Profile of the source. ${part}.`);
    if (most === 1 || facts.join("").length <= LONGEST_PROFILE) return facts;
  }
}
