// What an expression in a test stands for, as far as the test support that it leads through shows.
import { type Binding, bindingsOf, dottedOf, isFixture, joinDotted, type Module, moduleOf, ownerOf } from "./module.js";
import type { Project } from "./project.js";
import { around, below, calleeOf, is, lastName, ownCode, textOf } from "./syntax/nodes.js";
import type { Class, Def, Node, Of } from "./syntax/tree.js";

export type Target =
  | { kind: "function"; node: Of<"FunctionDef" | "Lambda"> }
  /** Also an instance of it. */
  | { kind: "class"; node: Class }
  /** `own`: production code, or made by it. `tame`: built in, or of the standard library. `unread`: test support that does not parse. */
  | { kind: "own" | "tame" | "foreign" | "unread" };

/** `fuel` ends cycles. */
interface Search {
  project: Project;
  fuel: number;
}

const TAME: Target = { kind: "tame" };
const FOREIGN: Target = { kind: "foreign" };

const STANDARD = new Set(
  `abc argparse array ast asyncio base64 builtins codecs collections concurrent contextlib copy csv dataclasses datetime
  decimal enum fractions functools gc glob gzip hashlib http importlib inspect io itertools json logging math mock
  multiprocessing operator os pathlib pickle platform pytest queue random re select shutil signal socket ssl string struct
  subprocess sys tempfile textwrap threading time typing unittest urllib uuid warnings weakref zipfile`.split(/\s+/),
);
const WRAPPERS = /^(?:functools\.partial(?:method)?|staticmethod|classmethod)$/;
const TAME_FIXTURE =
  /^(?:tmp(?:_path|dir)(?:_factory)?|monkeypatch|cap(?:sys|fd|log)\w*|recwarn|request|mocker|subtests)$/;

function parsed({ project }: Search, path: string): Module | undefined {
  const module = project.moduleAt(path);
  return module.status === "parsed" ? module : undefined;
}

function imported(s: Search, dotted: string, from: Module): Target {
  const found = s.project.locate(dotted, from.path);
  if (!found) return STANDARD.has(dotted.split(".")[0] as string) ? TAME : FOREIGN;
  if (!s.project.isSupport(found.path)) return { kind: "own" };
  const module = parsed(s, found.path);
  if (!module) return { kind: "unread" };
  const [name, ...rest] = found.rest;
  const start = name === undefined ? FOREIGN : (global(s, name, module) ?? FOREIGN);
  return rest.reduce((outer, attr) => member(s, outer, attr), start);
}

function global(s: Search, name: string, module: Module): Target | undefined {
  const bindings = module.namesIn(module.root).get(name);
  if (bindings) return bound(s, bindings);
  const brought = s.fuel-- > 0 ? module.stars.map((star) => imported(s, joinDotted(star, name), module)) : [];
  return brought.find((each) => "node" in each) ?? brought.find(({ kind }) => kind !== "tame");
}

function bound(s: Search, bindings: readonly Binding[]): Target {
  const isTelling = ({ node, value, imported }: Binding) => imported || (value ?? node).type !== "Constant";
  const { node, value, imported: dotted } = bindings.findLast(isTelling) ?? (bindings[0] as Binding);
  if (s.fuel-- <= 0) return FOREIGN;
  if (dotted) return imported(s, dotted, moduleOf(node));
  if (node.type === "FunctionDef") return { kind: "function", node };
  if (node.type === "ClassDef") return { kind: "class", node };
  if (node.type !== "arg") return value ? target(s, value) : FOREIGN;
  const fn = node.parent as Def;
  const owner = ownerOf(fn);
  if (owner.type === "ClassDef" && fn.params[0] === node && /^(?:self|cls)$/.test(node.name))
    return { kind: "class", node: owner };
  const fixture =
    fn.type === "FunctionDef" && (isFixture(fn) || fn.name.startsWith("test")) && fixtureFor(s, node.name, fn);
  return fixture ? resultOf(s, fixture) : TAME_FIXTURE.test(node.name) || /mock/i.test(node.name) ? TAME : FOREIGN;
}

function resultOf(s: Search, fn: Of<"FunctionDef" | "Lambda">): Target {
  if (fn.type === "Lambda") return target(s, fn.body);
  const value = ownCode(fn).findLast(
    (node): node is Of<"Return" | "Yield"> => is(node, "Return", "Yield") && !!node.value,
  )?.value;
  return value ? target(s, value) : TAME;
}

/** The class and the bases of it that are in sight, and what the others are. */
function lineage(s: Search, start: Class): { classes: Class[]; others: Target[] } {
  const classes = new Set([start]);
  const others: Target[] = [];
  for (const { bases } of classes)
    for (const base of bases.map((each) => target(s, each)))
      if (base.kind === "class") classes.add(base.node);
      else others.push(base);
  return { classes: [...classes], others };
}

function member(s: Search, outer: Target, name: string, skipped = 0): Target {
  if (outer.kind === "function") return isProperty(outer.node) ? member(s, resultOf(s, outer.node), name) : TAME;
  if (outer.kind !== "class") return outer;
  const { classes, others } = lineage(s, outer.node);
  for (const each of classes.slice(skipped)) {
    const { namesIn, attributes } = moduleOf(each);
    const bindings = namesIn(each).get(name) ?? attributes(each).get(name);
    if (bindings) return bound(s, bindings);
  }
  return others.find(({ kind }) => kind === "own" || kind === "unread") ?? FOREIGN;
}

const isProperty = (fn: Node): boolean =>
  fn.type === "FunctionDef" && fn.decorators.some((each) => /property$/.test(lastName(each)));

function target(s: Search, node: Node): Target {
  if (s.fuel-- <= 0) return FOREIGN;
  if (node.type === "Lambda") return { kind: "function", node };
  if (is(node, "Await", "Subscript")) return target(s, node.value);
  if (node.type === "Name") {
    const bindings = bindingsOf(node.id, node);
    return bindings.length > 0 ? bound(s, bindings) : (global(s, node.id, moduleOf(node)) ?? TAME);
  }
  if (node.type === "Call") {
    const [wrapped] = WRAPPERS.test(dottedOf(node.func)) ? node.args : [];
    if (wrapped) return target(s, wrapped);
    const made = target(s, node.func);
    return made.kind === "function" ? resultOf(s, made.node) : made;
  }
  if (node.type !== "Attribute")
    return is(node, "IfExp", "BoolOp", "BinOp") ? target(s, node.children[0] as Node) : TAME;
  const dotted = dottedOf(node);
  if (dotted && isImported(node)) return imported(s, dotted, moduleOf(node));
  const own = dottedOf(calleeOf(node.value)) === "super" && around(node).find((each) => each.type === "ClassDef");
  return own ? member(s, { kind: "class", node: own }, node.attr, 1) : member(s, target(s, node.value), node.attr);
}

const isImported = (node: Node): boolean =>
  node.type === "Attribute"
    ? isImported(node.value)
    : node.type === "Name" && bindingsOf(node.id, node).some((each) => each.imported);

function fixtureName({ name, decorators }: Def): string {
  const keywords = decorators.flatMap((each) => (each.type === "Call" ? each.keywords : []));
  return textOf(keywords.find((each) => each.name === "name")?.value) ?? name;
}

function fixturesFor(s: Search, user: Def): Def[] {
  const owner = ownerOf(user);
  const classes = owner.type === "ClassDef" ? lineage(s, owner).classes : [];
  const roots = s.project.pluginsOf(moduleOf(user).path).flatMap((path) => parsed(s, path)?.root ?? []);
  return [...classes, ...roots].flatMap((scope) => moduleOf(scope).fixtures(scope));
}

function fixtureFor(s: Search, name: string, user: Def): Def | undefined {
  const found = fixturesFor(s, user).find((each) => each !== user && fixtureName(each) === name);
  if (found) return found;
  const brought = global(s, name, moduleOf(user));
  const fn = brought?.kind === "function" ? brought.node : undefined;
  return fn?.type === "FunctionDef" && fn !== user && isFixture(fn) ? fn : undefined;
}

export interface Follower {
  targetOf(node: Node): Target;
  lineageOf(node: Class): ReturnType<typeof lineage>;
  /** Those that it names, and those of its file with `autouse`. */
  fixturesOf(test: Def): Def[];
}

export function followerOf(project: Project): Follower {
  const search = (): Search => ({ project, fuel: 200 });
  const isAutomatic = ({ decorators }: Def): boolean =>
    decorators.some((each) => below(each).some((it) => it.type === "keyword" && it.name === "autouse"));
  return {
    targetOf: (node) => target(search(), node),
    lineageOf: (node) => lineage(search(), node),
    fixturesOf(test) {
      const marks = [test, ...around(test)].flatMap((it) => ("decorators" in it ? it.decorators : []));
      const used = marks.flatMap((it) => (it.type === "Call" && lastName(it.func) === "usefixtures" ? it.args : []));
      const names = [...test.params.map(({ name }) => name), ...used.flatMap((each) => textOf(each) ?? [])];
      return [
        ...names.flatMap((name) => fixtureFor(search(), name, test) ?? []),
        ...fixturesFor(search(), test).filter((each) => isAutomatic(each) && moduleOf(each) === moduleOf(test)),
      ];
    },
  };
}
