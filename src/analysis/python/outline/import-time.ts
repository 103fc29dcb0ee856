// What a Python file's top-level statements do when it is imported. A statement is inert if it only binds a name, and
// can neither throw nor run other code. In doubt it is not inert.
import { groupBy } from "../../../core/basics/text.js";
import { below, calleeOf, is, isBareConstant, isFunction, numberOf, ownCode, rootOf, textOf } from "../syntax/nodes.js";
import type { Class, Def, Node, Of } from "../syntax/tree.js";
import { nameBoundBy, namesBoundBy } from "./mentions.js";

const BUILT_IN =
  /^(?:object|type|int|float|complex|bool|str|bytes|bytearray|list|tuple|dict|set|frozenset|staticmethod|classmethod|property|Exception|(?:Value|Type|Key|Index|Lookup|Runtime|OS|Attribute|NotImplemented)Error)$/;
/** Every version of Python that can be recorded has these, so importing or using one cannot fail. */
const TYPE_NAME =
  /^(?:(?:typing|collections\.abc)\.(?:Callable|Collection|Iterable|Iterator|Generator|(?:Mutable)?(?:Mapping|Sequence)|Awaitable|Coroutine|Async(?:Iterable|Iterator|Generator)|Hashable)|typing\.(?:Any|Optional|Union|Literal|Final|ClassVar|List|Dict|Set|FrozenSet|Tuple|Type|NoReturn|IO|TextIO|BinaryIO|TYPE_CHECKING))$/;
/** These decorators register nothing, and read neither annotations nor docstrings. */
const HARMLESS =
  /^(?:staticmethod|classmethod|property|abc\.abstractmethod|functools\.(?:wraps|cache|lru_cache|cached_property)|contextlib\.(?:async)?contextmanager|typing(?:_extensions)?\.(?:overload|override|final))$/;
const PLAIN_BASE = /^(?:object|abc\.ABC|Exception|\w+Error)$/;
/** Python itself reads the other names of this form, as it does `__slots__` and a module's `__getattr__`. */
const SPECIAL = /^__(?!(?:all|version|author|license|copyright)__)\w+__$/;

export const isDunder = (name: string): boolean => /^__\w+__$/.test(name);

export type ImportTime = ReturnType<typeof importTime>;

/** Its answers hold for the place in the file that `pass` has come to. */
export function importTime(root: Of<"Module">) {
  const code = ownCode(root);
  const imports = code.flatMap((node) =>
    is(node, "Import", "ImportFrom")
      ? node.aliases.map((alias) => {
          const module = alias.as ? alias.name : nameBoundBy(alias);
          return [nameBoundBy(alias), is(node, "Import") ? module : `${node.module}.${alias.name}`] as const;
        })
      : [],
  );
  const origins = new Map(imports);
  const assigned = new Set(code.flatMap(namesBoundBy));

  /** Gives the full name of what was imported or is built in, as in `functools.cache`. It is empty for all else. */
  function originOf(node: Node): string {
    if (is(node, "Attribute")) return originOf(node.value) && `${originOf(node.value)}.${node.attr}`;
    return is(node, "Name") && !assigned.has(node.id) ? (origins.get(node.id) ?? node.id) : "";
  }

  const isOverload = (node: Node): boolean =>
    is(node, "FunctionDef") && node.decorators.some((each) => originOf(each).endsWith(".overload"));
  const bindings = groupBy(
    [...code.filter((node) => !isOverload(node)).flatMap(namesBoundBy), ...imports.map(([name]) => name)],
    (name) => name,
  );
  const isBoundOnce = (name: string): boolean => (bindings.get(name)?.length ?? 0) <= 1;
  const bound = new Set<string>();
  const plainClasses = new Set<string>();

  const isBound = (node: Node): boolean =>
    is(node, "Name") && (bound.has(node.id) || (BUILT_IN.test(node.id) && !bindings.has(node.id)));
  const isAccessor = (node: Node): boolean => is(node, "Attribute") && /^(?:[gs]etter|deleter)$/.test(node.attr);
  const isHarmless = (decorator: Node): boolean =>
    isAccessor(decorator) || HARMLESS.test(originOf(calleeOf(decorator)));

  function isInertValue(node: Node): boolean {
    const isNumber = (each: Node): boolean =>
      numberOf(each) !== undefined || (is(each, "BinOp") && /^[-+*]$/.test(each.op) && each.children.every(isNumber));
    if (is(node, "Name")) return isBound(node) && isBoundOnce(node.id);
    if (is(node, "Tuple", "List")) return node.elements.every(isInertValue);
    if (is(node, "Set")) return node.elements.every((each) => is(each, "Constant"));
    if (is(node, "Dict"))
      return node.elements.every((each, at) => (at % 2 ? isInertValue(each) : is(each, "Constant")));
    if (is(node, "Lambda")) return hasInertDefaults(node);
    return is(node, "Constant") || isNumber(node);
  }

  const hasInertDefaults = ({ params }: Of<"FunctionDef" | "Lambda">): boolean =>
    params.every((param) => !param.default || isInertValue(param.default));

  function isInertDecorator(node: Node, owner: Def): boolean {
    const siblings = is(owner.parent, "ClassDef") ? owner.parent.body.filter(({ end }) => end < owner.start) : [];
    if (isAccessor(node)) return siblings.flatMap(namesBoundBy).includes((rootOf(node) as Of<"Name">).id);
    const given = is(node, "Call") ? [...node.args, ...node.keywords.map(({ value }) => value)] : [];
    const takesThem = given.length === 0 || originOf(calleeOf(node)) === "functools.lru_cache";
    return isHarmless(node) && isBound(rootOf(node)) && takesThem && given.every(isInertValue);
  }

  /** For a statement of the module or of a class. */
  function isInert(node: Node): boolean {
    const names = namesBoundBy(node);
    const isMethod = is(node, "FunctionDef") && is(node.parent, "ClassDef");
    if (!isMethod && names.some((name) => SPECIAL.test(name))) return false;
    if (node.parent === root && !names.every(isBoundOnce)) return false;
    if (is(node, "FunctionDef"))
      return hasInertDefaults(node) && node.decorators.every((each) => isInertDecorator(each, node));
    if (is(node, "ClassDef")) return hasPlainHead(node) && node.body.every(isInert);
    if (is(node, "Assign")) return node.targets.every((each) => is(each, "Name")) && isInertValue(node.value);
    if (is(node, "AnnAssign")) return is(node.target, "Name") && (!node.value || isInertValue(node.value));
    return is(node, "Pass") || isBareConstant(node);
  }

  /** Any other base may have a metaclass or an `__init_subclass__`, and two bases may not fit together. */
  function hasPlainHead({ decorators, keywords, bases }: Class): boolean {
    const isPlain = (base: Node): boolean =>
      isBound(rootOf(base)) && (is(base, "Name") && plainClasses.has(base.id) ? true : isStandardBase(base));
    return decorators.length + keywords.length === 0 && bases.length <= 1 && bases.every(isPlain);
  }
  const isStandardBase = (base: Node): boolean => PLAIN_BASE.test(originOf(base));

  /** Lists the parts of an annotation that could throw when it is evaluated. */
  function riskyPartsOf(node: Node): Node[] {
    const isKnown = (each: Node): boolean =>
      isBound(rootOf(each)) &&
      (TYPE_NAME.test(originOf(each)) || /^(?:list|tuple|dict|set|type)$/.test(originOf(each)));
    if (is(node, "Constant") || isBound(node) || (is(node, "Attribute") && isKnown(node))) return [];
    if (is(node, "Subscript") && isKnown(node.value)) return riskyPartsOf(node.slice);
    const isUnion = is(node, "BinOp") && node.op === "|" && node.children.every((each) => textOf(each) === undefined);
    return isUnion || is(node, "Tuple", "List") ? node.children.flatMap(riskyPartsOf) : [node];
  }

  const isLazy = origins.get("annotations") === "__future__.annotations";

  return {
    originOf,
    isHarmless,
    isInert,
    isTypeImport: (module: string, name: string): boolean => TYPE_NAME.test(`${module}.${name}`),
    isForTypeChecker: (node: Node): boolean =>
      is(node, "If") && node.orelse.length === 0 && originOf(node.test) === "typing.TYPE_CHECKING",
    /** Lists the parts of the annotations in a statement that are evaluated at import, and could throw. */
    riskyTypesIn(statement: Node): Node[] {
      const nodes = isLazy
        ? []
        : [statement, ...(isFunction(statement) ? [] : below(statement, (it) => !isFunction(it)))];
      return nodes.flatMap(annotationsOf).flatMap(riskyPartsOf);
    },
    /** Moves on past a statement, which binds these names. */
    pass(statement: Node, names: readonly string[]): void {
      const isHook = (node: Node): boolean => namesBoundBy(node).includes("__init_subclass__");
      if (is(statement, "ClassDef") && isInert(statement) && !statement.body.some(isHook))
        plainClasses.add(statement.name);
      for (const name of names) bound.add(name);
    },
  };
}

/** Lists the annotations of a function's head, or that of a variable. */
export function annotationsOf(node: Node): Node[] {
  if (is(node, "AnnAssign")) return [node.annotation];
  if (!is(node, "FunctionDef")) return [];
  return [...node.params.map(({ annotation }) => annotation), node.returns].filter((each) => each !== undefined);
}
