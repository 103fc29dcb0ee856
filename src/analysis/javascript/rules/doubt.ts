// What a file shows of how its tests assert, where no assertion is in sight.

import { holds } from "../../positions.js";
import { DENIES } from "../../titles.js";
import { isTypeScript } from "../imports.js";
import { awaited, constantOf, isFunction, keyOf, statementsOf, textOf, variablesIn, wordsOf } from "../syntax/nodes.js";
import type { Node } from "../syntax/tree.js";
import { walk } from "../syntax/walk.js";
import { argumentsAfter, calledNames, chainOf, isCall, lastName, linkBefore, namesOf } from "../test-files/chain.js";
import { LISTENS } from "../test-files/checks-by-hand.js";
import { CALLBACK_NAME, hasTable } from "../test-files/declarations.js";
import { firstValue, type Place, type Site } from "../test-files/module.js";
import { type Command, commandAt, hiddenAs, isForeign, type Sight } from "../test-files/out-of-sight.js";
import type { Test, TestFile } from "../test-files/test-file.js";
import { runningTests } from "./test-facts.js";

/** How many tests make a habit. */
const SEVERAL = 3;
/** Set-up is mostly followed by an assertion. A call that asserts is mostly not. */
export const MOSTLY = 0.75;

/** An `expect` with no matcher is known for what it is. */
function commandsOf({ sites, checks }: Test): Command[] {
  const hollow = checks.filter(({ form }) => form === "hollow").map(({ site }) => site);
  return sites.filter((site) => !hollow.includes(site)).flatMap((site) => commandAt(site) ?? []);
}

/** A call that stands where an assertion would, in tests that mostly have no other. */
export interface Habit extends Command {
  /** Several tests without an assertion end in it. */
  isUsual: boolean;
  /** Most tests of the file have no assertion in sight. */
  isFileBare: boolean;
}

/** `bare` are the tests with no assertion in sight. */
export function habitsIn(file: TestFile, bare: ReadonlySet<Test>): (test: Test) => Habit[] {
  const tallies = new Map<string, { all: number; alone: number; last: number }>();
  for (const test of runningTests(file)) {
    const commands = commandsOf(test);
    const lastInBody = commands.findLast(({ site }) => site.scope.owner.node === test.body);
    for (const name of new Set(commands.map((each) => each.name))) {
      const tally = tallies.get(name) ?? { all: 0, alone: 0, last: 0 };
      tallies.set(name, tally);
      tally.all++;
      if (!bare.has(test)) continue;
      tally.alone++;
      if (name === commands.at(-1)?.name || name === lastInBody?.name) tally.last++;
    }
  }
  const isFileBare = bare.size >= runningTests(file).length * MOSTLY;
  return (test) =>
    commandsOf(test).flatMap((command) => {
      const tally = tallies.get(command.name);
      return tally && tally.last > 0 && tally.alone >= tally.all * MOSTLY
        ? [{ ...command, isUsual: tally.last >= SEVERAL, isFileBare }]
        : [];
    });
}

/** Whether an argument is what the code under test gave, at once or through a variable. */
function isResult(argument: Node, site: Site, file: TestFile): boolean {
  const { root } = chainOf(awaited(argument));
  const sources = [argument, firstValue(root, site.scope) ?? argument].map(awaited);
  return file.module.sites.some(
    (each) =>
      sources.some((node) => holds(each.node, node) && holds(node, each.node)) &&
      file.followed(each).target.kind === "own",
  );
}

/** Whether a package or a global is given the test's context, and so has the means to assert. */
export function handsOnContext(test: Test, { followed }: TestFile): boolean {
  const { body, sites } = test;
  const first = isFunction(body) ? body.params[0]?.pattern : undefined;
  if (hasTable(test) || first?.type !== "Identifier") return false;
  const isContext = (node: Node): boolean => node.type === "Identifier" && node.name === first.name;
  if (CALLBACK_NAME.test(first.name)) return false;
  return sites.some(
    (site) => site.steps.some((step) => isCall(step) && step.args.some(isContext)) && isForeign(followed(site).target),
  );
}

const tidiesUp = (statement: Node): boolean =>
  statement.type === "ExpressionStatement" &&
  /^(?:close|stop|destroy|dispose|disconnect|restore)$/.test(lastName(chainOf(awaited(statement.expression))));

/** Whether its last step before tidying up waits for an event, so that it fails when there is none. */
export function endsOnEvent({ body, sites }: Test): boolean {
  if (!isFunction(body)) return false;
  const last = statementsOf(body).findLast((it) => !tidiesUp(it));
  let value: Node | undefined = last?.type === "ReturnStatement" ? last.argument : last;
  if (value?.type === "ExpressionStatement")
    value = value.expression.type === "AwaitExpression" ? value.expression : undefined;
  const named = value && awaited(value);
  const waited = (sites[0] && firstValue(named, sites[0].scope)) ?? named;
  if (waited?.type === "CallExpression") {
    const isAboutEvent = textOf(waited.arguments.at(-1)) !== undefined;
    const name = lastName(chainOf(waited));
    return (isAboutEvent && /^(?:once|waitFor|pEvent)$/.test(name)) || /^wait(?:Until|For(?!Timeout)[A-Z])/.test(name);
  }
  const executor = waited?.type === "NewExpression" ? waited.arguments[0] : undefined;
  const resolve = isFunction(executor) ? executor.params[0]?.pattern : undefined;
  if (!executor || resolve?.type !== "Identifier") return false;
  return sites.some(
    (site) =>
      holds(executor, site.node) && LISTENS.test(lastName(site)) && variablesIn(site.node).includes(resolve.name),
  );
}

const SOUNDS_LIKE_CHECK =
  /^(?:verify|check|should|must|ensure|compare|snapshot)(?:[A-Z_]|$)|^test[A-Z]|Snapshot$|^(?:ok|notOk|(?:(?:not|deep|strict)\w*E|e)quals?|\w?fail)$/;

/** Whether code out of sight is called by a name such as `verifyOutput`, and its answer is dropped. */
export function callsChecker(test: Test, sight: Sight): boolean {
  return commandsOf(test).some((command) => SOUNDS_LIKE_CHECK.test(command.name) && hiddenAs(command, sight));
}

const SCHEMA_PACKAGE = /^(?:zod|valibot|yup|joi|superstruct|arktype|@sinclair\/typebox)(?:\/|$)/;
const PARSES = /^(?:parse|parseAsync|validateSync|validateAsync|attempt|decodeSync|decodeUnknownSync)$/;

/** Whether it holds a value against a schema, as in `User.parse(load())`, which throws if the value does not fit. */
export function parsesWithSchema({ sites }: Test, { followed }: TestFile): boolean {
  return sites.some((site) => {
    if (!calledNames(site.root, site.steps).some((name) => PARSES.test(name))) return false;
    const { target } = followed(site);
    if (target.kind === "package") return SCHEMA_PACKAGE.test(target.specifier);
    const [owner = "", ...rest] = [wordsOf(site.root), ...namesOf(site.steps)];
    // `parser.parse(text)` is more likely the code under test, unless what it is given is a result.
    const isSchema = /^[A-Z]/.test(owner) || /schema/i.test([owner, ...rest].join());
    const isGivenResult = argumentsAfter(site.steps, lastName(site))?.some((each) => !constantOf(each));
    return target.kind !== "global" && rest.length > 0 && (isSchema || !!isGivenResult);
  });
}

const ABOUT_SIGNAL =
  /\b(?:call(?:s|ed|backs?)?|emit\w*|fire[sd]?|trigger\w*|invoke[sd]?|events?|notif\w+|receives?)\b/i;
const SCHEDULES = /^(?:set(?:Timeout|Immediate)|nextTick|requestAnimationFrame|then|finally) /;

/** Whether its title promises a call or an event, and it only ends in a callback that the code is given. */
export function awaitsSignal({ body, label, sites }: Test): boolean {
  if (!ABOUT_SIGNAL.test(label) || DENIES.test(label)) return false;
  const isEnd = (node: Node): boolean => node.type === "Identifier" && /^(?:done|resolve)$/.test(node.name);
  return sites.some((site) => {
    const { owner } = site.scope;
    const isHandedOn = site.steps.some((step) => isCall(step) && step.args.some(isEnd));
    if (isHandedOn) return !SCHEDULES.test(`${lastName(site)} `);
    if (owner.node === body || owner.parent?.node.type === "NewExpression") return false;
    return (isEnd(site.root) || wordsOf(site.node) === "t end") && !SCHEDULES.test(wordsOfHolder(owner));
  });
}

/** Whether the file gives a reason to take a call that is out of sight for an assertion. */
export function mayAssert(habit: Habit, file: TestFile, sight: Sight): boolean {
  const hidden = hiddenAs(habit, sight);
  if (!hidden) return false;
  const { args, site, isUsual, isFileBare } = habit;
  if (isUsual && isFileBare && hidden === "foreign") return true;
  const isGivenResult = args.some((argument) => isResult(argument, site, file));
  // With an input and nothing to hold it against, it is more likely the code under test by another road.
  const canCompare = isFunction(args[0]) || (hidden === "foreign" && args.length > 1);
  return isUsual ? isGivenResult || canCompare : isGivenResult && args.length > 1;
}

/** Whether it gives the code a way to fail it: `assert.fail` uncalled, or a callback that throws what it is told. */
export function handsOnFailure({ body, sites }: Test): boolean {
  if (!body) return false;
  const throwsWhatItGets = ({ node, scope }: Site): boolean =>
    node.type === "ThrowStatement" &&
    scope.owner.node !== body &&
    /fail|error|warn/i.test(wordsOfHolder(scope.owner)) &&
    variablesIn(node).some((name) => scope.owner.scope.names?.has(name));
  let found = sites.some(throwsWhatItGets);
  walk(body, (node, ancestors) => {
    if (node.type !== "MemberExpression" || linkBefore(ancestors.at(-1) as Node) === node) return;
    found ||= /^(?:(?:t )?assert|t|expect|done) (?:fail|ifError|unreachable)$/.test(wordsOf(node));
  });
  return found;
}

/** The name that a function is handed to or kept under, with the event's where it is a listener. */
function wordsOfHolder({ parent }: Place): string {
  const holder = parent?.node;
  if (holder?.type === "CallExpression") return `${lastName(chainOf(holder))} ${textOf(holder.arguments[0]) ?? ""}`;
  if (holder?.type === "AssignmentExpression") return wordsOf(holder.left);
  return holder?.type === "Property" ? (keyOf(holder) ?? "") : "";
}

/** Whether `done` is called in a function that is made a listener by its name. */
export function endsInListener({ sites }: Test): boolean {
  const listeners = sites.flatMap((site) => {
    const name = lastName(site);
    const given = LISTENS.test(name) ? argumentsAfter(site.steps, name)?.at(-1) : undefined;
    return firstValue(given, site.scope) ?? [];
  });
  return sites.some((site) => lastName(site) === "done" && listeners.some((each) => holds(each, site.node)));
}

const ABOUT_TYPES = /\btype[sd]?\b|overload|compile|generic|assignable/i;

/** Whether it writes out types, and either says that they are the point or holds typed code that never runs. */
export function mayCheckTypes({ body, label, parent, checks }: Test, { module }: TestFile): boolean {
  if (!isTypeScript(module.path) || !isFunction(body) || checks.length > 0) return false;
  const uses = new Map<string, number>();
  const declared: string[] = [];
  let writesTypes = false;
  walk(body.body, (node) => {
    if (node.type === "Identifier") uses.set(node.name, (uses.get(node.name) ?? 0) + 1);
    else if (node.type === "FunctionDeclaration" && node.id) declared.push(node.id.name);
    else if (node.type === "VariableDeclarator") writesTypes ||= node.hasType;
    else if (node.type === "CallExpression") writesTypes ||= node.hasTypeArguments;
    else writesTypes ||= node.type === "TypeDeclaration";
  });
  // Nothing but the compiler has a use for such an ending.
  const statements = body.body.type === "BlockStatement" ? body.body.body : [];
  const last = statements.at(-1);
  const isRead = last?.type === "ExpressionStatement" && last.expression.type === "MemberExpression";
  if (last?.type === "TypeDeclaration" || (isRead && ABOUT_TYPES.test(label))) return true;
  if (declared.length > 0 && statements.every(({ type }) => type === "FunctionDeclaration") && !uses.has("expect"))
    return true;
  if (!writesTypes) return false;
  if (ABOUT_TYPES.test(label) || ABOUT_TYPES.test(parent?.label ?? "")) return true;
  return declared.some((name) => uses.get(name) === 1) && !uses.has("expect") && !uses.has("assert");
}

/** Whether a file with no test of its own hands cases, or a group, to code that is out of sight. */
export function mayDeclareTests(file: TestFile, sight: Sight): boolean {
  const isCases = (node: Node): boolean => node.type === "ObjectExpression" || node.type === "ArrayExpression";
  const loadsFile = (site: Site): boolean =>
    lastName(site) === "require" && site.parent?.node.type === "ExpressionStatement";
  const declarations = new Set(file.tests.map(({ site }) => site));
  return (
    file.tests.some(({ body, args, isOff, sites }) => !isOff && (body ? sites.some(loadsFile) : args.length > 1)) ||
    file.module.sites.some((site) => {
      const command = declarations.has(site) ? undefined : commandAt(site);
      return !!command && command.args.length > 1 && command.args.some(isCases) && !!hiddenAs(command, sight);
    })
  );
}
