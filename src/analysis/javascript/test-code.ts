// Which JavaScript and TypeScript files are tests, and which are there only to support tests.
//
// Support has two grades, because the two mistakes cost differently. The static criteria take a `throw` in support for
// a check, so production code that passed for support would hide a test that checks nothing: they ask `isSureSupport`.
// The tracer has already set aside all that the source imports, and asks `isLikelySupport` of the rest.
import { isCode, type References } from "./imports.js";

const TEST_SUFFIX = /(?:^|[/._-])(?:test|spec)s?\.[cm]?[jt]sx?$/;
const TEST_PREFIX = /(?:^|\/)test[._-][^/]*\.[cm]?[jt]sx?$/;
const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__|__mocks__)\//;
const TEST_WORD = /(?:^|[/._-])(?:test(?:s|ing)?|specs?)[/._A-Z-]/;
const HELPER_WORD = /(?:^|[/._-])(?:helpers?|mocks?|fixtures?|factor(?:y|ies)|stubs?|fakes?|setup|support)[/._A-Z-]/;

const TEST_LIBRARIES = "node:test|vitest|@jest/globals|chai";
const SURE_LIBRARY = new RegExp(`["'](?:${TEST_LIBRARIES}|ava|tape?|supertest|@testing-library/[\\w-]+)["']`);
const LIKELY_LIBRARY = new RegExp(
  `^(?:${TEST_LIBRARIES}|(?:node:)?assert(?:/strict)?|expect|sinon|@testing-library/.*)$`,
);

export const declaresTests = (source: string): boolean => /\b(?:test|it|describe|suite)(?:\.\w+)*\s*\(/.test(source);

export const isTestName = (path: string): boolean => TEST_SUFFIX.test(path) || TEST_PREFIX.test(path);

/** Says whether a file is named like a test or lies in a folder of tests. */
export const isTestPath = (path: string): boolean => isTestName(path) || TEST_FOLDER.test(path);

/** Says whether a file cannot be production code. The file is read only if its path does not tell. */
export const isSureSupport = (path: string, read: (path: string) => string): boolean =>
  isTestPath(path) || TEST_WORD.test(path) || SURE_LIBRARY.test(read(path));

/** Says whether a file that only the tests reach is there for them. The answer goes into the names of stored inputs. */
export const isLikelySupport = (path: string, { modules }: References): boolean =>
  !isCode(path) || TEST_WORD.test(path) || HELPER_WORD.test(path) || modules.some((name) => LIKELY_LIBRARY.test(name));
