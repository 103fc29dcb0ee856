// The table of languages. `tools/toolchains.ts` adds, under the same ids, how the tests of each are run.

import { listChoices } from "../core/basics/text.js";
import { CSHARP } from "./csharp/language.js";
import { JAVASCRIPT } from "./javascript/language.js";
import type { Language } from "./language.js";
import type { Outline } from "./outline.js";
import { PYTHON } from "./python/language.js";

export const LANGUAGES: readonly Language[] = [JAVASCRIPT, PYTHON, CSHARP];

/** Finds the language as which a file can be parsed. */
export const languageOf = (path: string): Language | undefined => LANGUAGES.find(({ has }) => has(path));

/** Works as `languageOf`, but takes no extension with a capital letter, as fingerprints and the server never have. */
export const strictLanguageOf = (path: string): Language | undefined =>
  /\.[a-z]+$/.test(path) ? languageOf(path) : undefined;

/** Finds the language that a file belongs to, even if it cannot be parsed, and the name under which it does. */
export function labelledLanguageOf(path: string): { language: Language; label: string } | undefined {
  for (const language of LANGUAGES)
    for (const [label, fits] of Object.entries(language.labels)) if (fits(path)) return { language, label };
  return undefined;
}

/** Outlines a file, also a Vue or Svelte one. Gives nothing if the file cannot be read or its language has no outlines. */
export const outlineOf = (text: string, path: string): Outline | undefined =>
  (languageOf(path) ?? labelledLanguageOf(path)?.language)?.outline?.(text, path);

/** Names languages, as in "JavaScript, TypeScript or Python". */
export const namesOf = (languages: readonly Language[]): string =>
  listChoices(languages.flatMap(({ labels }) => Object.keys(labels)));
