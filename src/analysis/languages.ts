// The languages that the static criteria and profiles read. A new one is an entry here.
import { CSHARP } from "./csharp/language.js";
import { JAVASCRIPT } from "./javascript/language.js";
import type { Language } from "./language.js";
import { PYTHON } from "./python/language.js";

export const LANGUAGES: readonly Language[] = [JAVASCRIPT, PYTHON, CSHARP];

export const languageOf = (path: string): Language | undefined => LANGUAGES.find(({ has }) => has(path));

/** As in "JavaScript, TypeScript or Python". */
export const namesOf = (languages: readonly Language[]): string =>
  languages
    .map(({ name }) => name)
    .join(", ")
    .replace(/, (?!.*, )/, " or ");
