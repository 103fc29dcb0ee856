// What the parts of a Python outline share: the readers of one file, and the walks that stop at functions.
import type { Code } from "../../outline.js";
import type { Span } from "../../positions.js";
import { below, is, isDocstring } from "../syntax/nodes.js";
import type { Parsed } from "../syntax/parse.js";
import type { Class, Def, Node, Of } from "../syntax/tree.js";
import { canonicalText, wordsOf } from "./canonical.js";
import { annotationsOf, importTime } from "./import-time.js";
import { mentionFinder } from "./mentions.js";

export const bodyOf = ({ body }: Def | Class): Span => ({
  start: (body[0] as Node).start,
  end: (body.at(-1) as Node).end,
});
export const outsideFunctions = (root: Node): Node[] =>
  is(root, "FunctionDef") ? [root] : [root, ...below(root, (node) => !is(node, "FunctionDef"))];
export const functionsIn = (root: Node): Def[] => outsideFunctions(root).filter((node) => is(node, "FunctionDef"));

export function readersOf(file: Parsed) {
  const words = wordsOf(file);
  const time = importTime(file.root);
  const mentionsIn = mentionFinder(file.text);
  const isPlain = ({ decorators }: Def): boolean => decorators.every(time.isHarmless);
  const typesOf = (node: Node): Span[] => annotationsOf(node).map(words.withIntroducer);

  /** mutmut mutates a docstring in single quotes, and one that is a whole body is all there is to cover. */
  function docstringOf({ body }: Def | Class | Of<"Module">): Node[] {
    const [first] = body;
    const isTripleQuoted = first && isDocstring(first) && /^\w?(?:"""|''')/.test(file.text.substr(first.start, 4));
    return isTripleQuoted && body.length > 1 ? [first] : [];
  }

  const codeOf = (node: Node, dropped: readonly Span[] = []): Code => ({
    text: canonicalText(words.within(node, dropped)),
    mentions: mentionsIn([node], dropped),
  });
  return { file, words, time, mentionsIn, isPlain, typesOf, docstringOf, codeOf };
}

export type Readers = ReturnType<typeof readersOf>;
