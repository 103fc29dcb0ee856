// A test file as the tests that pytest or unittest would collect, each with the checks that it makes.
import { memoize } from "../../core/basics/memo.js";
import { commentsIn } from "../comments.js";
import type { Declared, Files, FindingMessage, StaticFinding } from "../language.js";
import { asWords } from "../titles.js";
import { type Check, checkAt, listedIn } from "./checks.js";
import { type Follower, followerOf } from "./follow.js";
import { codeOf, isFixture, type Module, moduleOf } from "./module.js";
import { type Project, projectOf } from "./project.js";
import { skipOf } from "./skips.js";
import { below, is, isDocstring, lastName, ownCode } from "./syntax/nodes.js";
import type { Class, Def, Node } from "./syntax/tree.js";

export interface Entry<N extends Def | Class = Def | Class> extends Declared {
  node: N;
  parent: Entry<Class> | undefined;
  head: number;
  /** Its name and docstring as plain words. */
  words: string;
  /** It, or something around it, is skipped. */
  isOff: boolean;
}

export type Test = Entry<Def>;

/** What all rules share, for one plan. */
export interface Reader extends Follower {
  project: Project;
  /** Those in the functions inside it too. */
  checksIn(scope: Node): Check[];
}

export interface TestFile {
  module: Module;
  reader: Reader;
  /** Tests and classes of them, in the order of the text. */
  entries: Entry[];
  running: Test[];
}

export function readerOf(files: Files, assertionFunctions: readonly string[]): Reader {
  const project = projectOf(files);
  const isListed = listedIn(assertionFunctions);
  const checksIn = memoize((scope: Node) => below(scope).flatMap((node) => checkAt(node, isListed) ?? []));
  return { ...followerOf(project), project, checksIn };
}

const GROUP_NAME = /Test|^test_|Mixin|Cases?$|Suite/;

function isGroup(node: Class, reader: Reader): boolean {
  const { namesIn, root } = moduleOf(node);
  const hidden = namesIn(node).get("__test__")?.at(-1)?.value;
  const isNamed = (each: Class): boolean =>
    GROUP_NAME.test(each.name) || each.bases.some((base) => GROUP_NAME.test(lastName(base)));
  const heirs = ownCode(root).filter(
    (each): each is Class => each.type === "ClassDef" && each.bases.some((base) => lastName(base) === node.name),
  );
  if (hidden?.type === "Constant" && !hidden.value && heirs.length === 0) return false;
  return isNamed(node) || reader.lineageOf(node).classes.some(isNamed) || heirs.some(isNamed);
}

const isTest = (node: Def): boolean =>
  /^(?:test|runTest$)/.test(node.name) &&
  !isFixture(node) &&
  !node.decorators.some((each) => /property$|^nottest$/.test(lastName(each)));

export function testFileOf(module: Module, reader: Reader): TestFile {
  const entries: Entry[] = [];
  function collect(scope: Node, parent: Entry<Class> | undefined, isOuterOff: boolean): void {
    for (const node of ownCode(scope)) {
      if (!is(node, "FunctionDef", "ClassDef") || !(node.type === "ClassDef" ? isGroup(node, reader) : isTest(node)))
        continue;
      const { name, start, end, head, body } = node;
      const words = `${asWords(name).replace(/^test ?/i, "")} ${isDocstring(body[0]) ? codeOf(body[0] as Node) : ""}`;
      const isOff = isOuterOff || skipOf(node) !== undefined;
      const sort = node.type === "ClassDef" ? "group" : "test";
      const declared: Declared = { sort, title: name, label: name, parent, start, end };
      const entry: Entry = { ...declared, parent, head, node, words, isOff };
      entries.push(entry);
      if (node.type === "ClassDef") collect(node, entry as Entry<Class>, isOff);
    }
  }
  collect(module.root, undefined, skipOf(module.root) !== undefined);
  const running = entries.filter((each): each is Test => each.sort === "test" && !each.isOff);
  return { module, reader, entries, running };
}

/** With no `node`, it is about the whole test. */
export const findingAt = (test: Entry, message: FindingMessage, node?: Node): StaticFinding => ({
  file: moduleOf(test.node),
  offset: node?.start ?? test.head,
  test,
  ...message,
});

/** A comment at the end of its last line is its own too. */
export function remarksOf({ node, words }: Test): string {
  const module = moduleOf(node);
  const rest = module.comments.find(({ start }) => start >= node.end);
  const end = rest && module.lineAt(rest.start) === module.lineAt(node.end) ? rest.end : node.end;
  return `${words}\n${commentsIn(module, { start: node.start, end })}`;
}
