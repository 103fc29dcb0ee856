// Which Python files are tests, and which are there only to support tests. Paths start at the project's root.
// Support has the two grades that `../javascript/test-code.ts` explains.
import { isPython, type PythonImport } from "./imports.js";

const SURE_PATH = /(?:^|[/._-])(?:conftest|test(?:s|ing)?|test_?(?:utils?|helpers?|case)s?)[/._-]/i;
const SURE_LIBRARY = /^(?:import|from) (?:pytest|unittest)\b/m;
const LIKELY_PATH = /(?:^|[/_])(?:tests?|helpers?|mocks?|fixtures?|factor(?:y|ies)|stubs?|fakes?|support)[/._]/;
const LIKELY_LIBRARY = /^(?:pytest|unittest|mock|hypothesis|factory)(?:\.|$)/;

/** Says whether pytest or unittest would look for tests in a file of this name. */
export const isTestName = (path: string): boolean => /(?:^|\/)(?:test[^/]*|[^/]*_tests?)\.py$/.test(path);

/** Says whether a file is a `conftest.py`, is named like a test, or lies in a folder of tests. */
export const isTestPath = (path: string): boolean =>
  /(?:^|\/)(?:(?:tests?|testing)\/|(?:conftest|tests?|test_[^/]*|[^/]*_tests?)\.py$)/.test(path);

/** Says whether a text has an example that doctest could run. */
export const hasDoctests = (text: string): boolean => /^[ \t]*(?:\w?(?:"""|''')[ \t]*)?>>> /m.test(text);

/** Says whether a file cannot be production code. */
export const isSureSupport = (path: string, text: string): boolean => SURE_PATH.test(path) || SURE_LIBRARY.test(text);

/** Says whether a file that only the tests reach is there for them. The answer goes into the names of stored inputs. */
export const isLikelySupport = (path: string, imports: readonly PythonImport[]): boolean =>
  !isPython(path) || LIKELY_PATH.test(path) || imports.some(({ module }) => LIKELY_LIBRARY.test(module));
