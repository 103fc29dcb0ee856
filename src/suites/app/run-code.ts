// Finds the part of a suite file that decides the app's output: `run`, what it refers to, and the statements that may
// set the app up. Cases, assertions and the file's other suites are no part of it.
//
// FROZEN: hashes of this text are stored in users' repositories. See analysis/javascript/user-code/closure.ts.
import { keyName } from "../../analysis/javascript/profile/scopes.js";
import type { Node, Of } from "../../analysis/javascript/syntax/tree.js";
import { stackChildren } from "../../analysis/javascript/syntax/walk.js";
import { closureOf } from "../../analysis/javascript/user-code/closure.js";
import { type Module, outwards, type Place, type Sources, textOf } from "../../analysis/javascript/user-code/module.js";

export interface RunCode {
  text: string;
  /** The specifiers of the modules that it uses. */
  specifiers: string[];
  /** It takes values from a table, and so may be another text for another case. */
  isByCase: boolean;
}

/** Other files are inputs of their own, so the code is followed only within the suite file. */
const NO_OTHER_FILES: Sources = {
  moduleAt: () => undefined,
  imported: () => undefined,
  named: () => [],
  hash: () => "",
};
const JUDGES_THE_OUTPUT = /^(?:cases|assertions|metrics|judge|waive|advisory|tags|description)$/;

const propertyOf = (object: Of<"ObjectExpression">, key: string): Of<"Property"> | undefined =>
  object.properties.findLast((each): each is Of<"Property"> => each.type === "Property" && keyName(each) === key);

/** Finds the objects that have `cases`. */
const suitesIn = (module: Module): Of<"ObjectExpression">[] =>
  module.properties.flatMap((node) =>
    keyName(node) === "cases" ? (module.parents.get(node) as Of<"ObjectExpression">) : [],
  );

/** Gives a suite's `run`. Where that comes from a spread or from a function that makes suites, all around it counts. */
function runOf(module: Module, suite: Of<"ObjectExpression">): Node[] {
  const run = propertyOf(suite, "run");
  const around = outwards({ module, node: suite }).slice(0, -1);
  const members = suite.properties.filter((each) =>
    each.type === "Property" ? !run && !JUDGES_THE_OUTPUT.test(keyName(each)) : !run || each.start > run.start,
  );
  const makers = around.flatMap((node, index) => {
    const children: (Node | undefined)[] = [];
    const isOurs =
      node.type === "CallExpression" && node.callee.type === "Identifier" && node.callee.name === "defineSuite";
    if (node.type === "CallExpression" && !isOurs) stackChildren(node, children);
    return children.flatMap((child) => (child && child !== around[index - 1] ? child : []));
  });
  return [...(run ? [run.value] : []), ...members, ...makers];
}

/**
 * Lists the statements that are there for their effect, such as `configure(...)`, `import "./setup.js"` or a server in a
 * variable that nothing reads. One that fills a list or an object of the file, as `cases.push(...)` does, counts only
 * where `run` refers to that.
 */
function setUpIn(module: Module, suites: readonly Node[]): Node[] {
  const fillers = [...module.writes].flatMap(([{ value }, statements]) =>
    /^(?:Array|Object)Expression$/.test(value?.type ?? "") ? statements : [],
  );
  const used = [...new Set(module.references.values())].flatMap((binding) => binding?.id ?? []);
  const around = (nodes: readonly Node[]): Set<Node> => new Set(nodes.flatMap((node) => outwards({ module, node })));
  const topLevel = new Set([...module.topLevel.values()].map(({ id }) => id));
  const [holdsData, isRead] = [around([...suites, ...fillers]), around(used.filter((id) => topLevel.has(id)))];
  return module.program.body.filter((node) => {
    if (node.type === "ImportDeclaration") return node.specifiers.length === 0 && !node.typeOnly;
    if (holdsData.has(node)) return false;
    if (node.type !== "VariableDeclaration") return /^(?:Expression|If|Try|For\w*)Statement$/.test(node.type);
    const values = node.declarations.map(({ init }) => init?.type ?? "");
    return !isRead.has(node) && values.some((type) => /^(?:Call|New|Await)Expression$/.test(type));
  });
}

/** Where the file shows no suite, all of it counts. */
export function runPlaces(module: Module, suiteName: string): Place[] {
  const all = suitesIn(module);
  const named = all.filter((suite) => textOf(propertyOf(suite, "name")?.value) === suiteName);
  const own = (named.length > 0 ? named : all).flatMap((suite) => runOf(module, suite));
  return (all.length > 0 ? [...own, ...setUpIn(module, all)] : [module.program]).map((node) => ({ module, node }));
}

export function runCode(module: Module, places: readonly Place[], labels: readonly string[]): RunCode {
  const { own, other, reached, isByCase } = closureOf(NO_OTHER_FILES, places, {
    modules: [module],
    labels,
    name: undefined,
  });
  const spelled = own.join("\n");
  // The closure's text has only the name that an import has here, which may come to stand for another export.
  const imports = module.program.body.flatMap((node) =>
    node.type === "ImportDeclaration" && reached.has(node.source.value)
      ? node.specifiers
          .filter(({ local }) => spelled.includes(JSON.stringify([local.name])))
          .map(({ local, imported }) => `${local.name} ${imported} ${node.source.value}`)
      : [],
  );
  return { text: JSON.stringify([own, other, [...reached], imports.sort()]), specifiers: [...reached], isByCase };
}
