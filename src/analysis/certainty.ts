// Which findings are nearly always real mistakes, in JavaScript and Python. Only those block by default.
//
// A test with no assertion is often meant that way: it has to finish without throwing, to compile, or to reach a
// callback. A skip is often meant too. So such a finding is certain only where the test itself shows that something
// is missing, and its title and comments give no reason for it.
import { CANNOT_FAIL } from "./messages.js";

/** Assertions that are switched off by hand, or whose failure is caught for a platform that lacks the feature. */
export const MAY_BE_MEANT = [CANNOT_FAIL.never, CANNOT_FAIL.swallowed];

/** Matches a title or a comment which says that the test only has to finish. */
export const ONLY_FINISHES =
  /(?:\bnot?|n['’]?t|\bwithout|\bnever)[ -](?:\w+ ){0,3}(?:rais|throw|\w*error|\w*exception|crash|fail|blow|hang|warn|segfault|explod)|\bsmoke|\bnoraise/i;

/** Matches a title whose promise may be kept if the code merely runs. */
const ACCEPTS =
  /\b(?:accept|allow|permit|tolerat|support|handl|work|succe|pass|ignor|skip|surviv|compil|load|import|start|boot|run|exist|instantiat|construct|init|creat|render|safe|valid|sanity|noop|no-op|type|perf|bench|coverage|regression|issue|bug|example|empty|null|none|undefined|fals[ey]|missing)|\b(?:can|able|ok|okay|fine|no|not|nothing|without|even)\b|n['’]t\b|#\d/i;

/** Matches the title of an empty test that is there to make its file load or its hooks run. */
const ONLY_LOADS =
  /\b(?:sanity|smoke|skipping|dummy|placeholder|empty test)\b|\b(?:no-?op|compile|import|load|start|boot|set ?up|tear ?down|clean ?up)s?(?: \w+ly| up| without .*)?$/i;

const COMMENTED_OUT =
  /^[ \t/*#]*(?:await |return |self\.)?(?:expect\(|assert(?:\w*\(|\.\w+[(.]| \S.*(?:==| is None))|Assert\.\w+|t\.\w+\()/m;

const ABOUT_COMPILING = /\b(?:type|compil|infer)/i;

/** Matches the name of a variable that was made to be asserted on. */
const RESULT_NAME = /^(?:res|out|got|want|value)$|result|actual|expected|output/i;

const UNFINISHED = /\b(?:todo|to do|fixme|tbd|wip)\b/i;

/** Whether a title or a path marks tests that a person runs and watches. */
const isRunByHand = (words: string): boolean =>
  /\b(?:manual|bench(?:marks?)?|perf|performance|stress|playground)\b/i.test(words.replaceAll("_", " "));

/** What a test that makes no real assertion shows of itself. */
export interface BareTest {
  path: string;
  /** The title, or the name and the docstring, as plain words. */
  title: string;
  /** The comments inside the test, and the messages of its assertions. */
  remarks: string;
  /** The test runs no code but logging and assertions on constants. */
  isIdle: boolean;
  /** The test calls something that could assert out of sight. */
  mayCheck: boolean;
  /** The test has no callback, loop or handler by which it could fail without an assertion. */
  isStraight: boolean;
  /** The test ends by calling a function of the source that only computes, and drops what that gives. */
  dropsResult: boolean;
  /** The variable in which the test's last statement keeps a result that nothing reads, or an empty text. */
  unread: string;
}

/** Whether a test with no code is a mistake. Its hooks may do the work, and its title or a comment then says so. */
export const isLeftEmpty = ({ path, title, remarks }: Pick<BareTest, "path" | "title" | "remarks">): boolean =>
  !isRunByHand(path) &&
  (COMMENTED_OUT.test(remarks) || UNFINISHED.test(remarks) || (remarks === "" && !ONLY_LOADS.test(title)));

/** Whether the test was left empty or has lost its assertions, as opposed to needing none. */
export function isGutted(test: BareTest): boolean {
  const { path, title, remarks, isIdle, mayCheck, isStraight, dropsResult, unread } = test;
  if (isIdle) return isLeftEmpty(test);
  if (isRunByHand(path) || mayCheck || ONLY_FINISHES.test(`${title}\n${remarks}`)) return false;
  if (COMMENTED_OUT.test(remarks)) return true;
  if (!isStraight) return false;
  if (RESULT_NAME.test(unread) && !ABOUT_COMPILING.test(title)) return true;
  return (dropsResult || unread !== "") && !ACCEPTS.test(title);
}

/** Matches the path of tests that reach outside services, where a skip often only saves time or money. */
const REACHES_OUT = /\b(?:e2e|live|integration)\b|\.int\./i;

/** Matches the title of a test that is there to be skipped, or that says why it is, as a tag in brackets may. */
const ABOUT_SKIPPING = /^\W?\[.+\]|\b(?:skipIf|runIf)\b|\bskipped$|^skip(?:ping)?\b|\((?:requires|needs) /i;

/** What stands around a skip in JavaScript. */
export interface Skip {
  path: string;
  title: string;
  /** The skip states a reason, or has a comment beside it. */
  isExplained: boolean;
}

/** Whether nothing shows that the author meant to leave a skipped test out. Any reason shows it, even "flaky". */
export const isUnwantedSkip = ({ path, title, isExplained }: Skip): boolean =>
  !isExplained &&
  !isRunByHand(`${path} ${title}`) &&
  !ABOUT_SKIPPING.test(title) &&
  !REACHES_OUT.test(path.replaceAll("_", " "));

/** Matches a title under which comparing a value with itself may be the point. */
export const ABOUT_IDENTITY = /\b(?:eq|[gl]e|cmp|nan|itself|self|same|identi\w+)\b|equal|compar|hash|reflex/i;
