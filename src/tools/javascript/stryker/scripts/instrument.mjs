// Has Stryker's instrumenter put the mutants into the sources. ../instrument.ts writes the order and reads the answer.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { register } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { prepareProbes } from "./add-probes.mjs";
import { importFrom, logger, pluginHost } from "./plugin-host.mjs";

const [orderFile, answerFile] = process.argv.splice(2);
const { core, sources, probed, unchecked, lenders, options } = JSON.parse(readFileSync(orderFile, "utf8"));
const { checkers = [], ignorers = [], plugins = ["@stryker-mutator/*"], appendPlugins = [] } = options;
const mutator = { plugins: null, ...options.mutator };
if (lenders) register("./svelte-hooks.mjs", import.meta.url, { data: lenders });
const instrumenter = await importFrom(core, "@stryker-mutator/instrumenter");

/** Gives the modules that an entry of `plugins` names. A test runner is not needed here. */
function modulesOf(entry) {
  if (/^[./]/.test(entry)) return [pathToFileURL(resolve(entry)).href];
  if (!entry.endsWith("*")) return [entry];
  const [scope, start] = [dirname(entry), basename(entry).slice(0, -1)];
  const folder = [resolve("node_modules", scope), join(core, "../..", scope)].flatMap((path) => {
    try {
      return readdirSync(path);
    } catch {
      return [];
    }
  });
  const isPlugin = (name) => name.startsWith(start) && !/^(?:core|api|util|instrumenter)$|-runner$/.test(name);
  return [...new Set(folder)].filter(isPlugin).map((name) => join(scope, name).replaceAll("\\", "/"));
}

async function loadPlugins() {
  const load = (name) => importFrom(process.cwd(), name).catch(() => importFrom(core, name));
  const modules = await Promise.all([...plugins, ...appendPlugins].flatMap(modulesOf).map(load));
  const described = Object.fromEntries(sources.map(({ name, mutate }) => [name, { mutate }]));
  return pluginHost(core, [instrumenter, ...modules], options, described);
}

const create = checkers.length + ignorers.length > 0 ? await loadPlugins() : undefined;
const errors = {};
const badRegexes = new Map();
const VUE_MACRO = /^(?:define(?:Props|Emits|Model|Options|Slots)|withDefaults)$/;

/** It leaves out the mutants that would keep their whole file from loading. */
const unloadable = {
  shouldIgnore({ node, hub }) {
    if (node.type === "RegExpLiteral" && badRegexes.has(node.extra?.raw))
      return 'Ignored because of excluded mutation "Regex": a mutant of this expression does not parse';
    if (VUE_MACRO.test(node.callee?.name) && (hub?.file.opts.filename ?? ".vue").endsWith(".vue"))
      return "Ignored because of excluded mutation: Vue compiles this call away";
  },
};

const placed = new Set();

function instrument(files) {
  const tool = new instrumenter.Instrumenter(logger);
  const transform = tool._transform;
  // Stryker has no hook between making the mutants and printing them. A probe that came first would be mutated.
  tool._transform = (tree, ...rest) => {
    const { content, probes } = files.find(({ name }) => name === tree.originFileName);
    const addProbes = prepareProbes(tree, content, probes);
    transform(tree, ...rest);
    for (const index of addProbes()) placed.add(index);
  };
  return tool.instrument(files, {
    ...mutator,
    ignorers: [unloadable, ...ignorers.map((name) => create("Ignore", name))],
  });
}

/** Notes a regular expression of which Stryker made one that does not parse, such as \V for \v under the u flag. */
function isBadRegex({ mutatorName, replacement, status, fileName, location: { start, end } }) {
  if (mutatorName !== "Regex" || status || !replacement.startsWith("/")) return false;
  try {
    new RegExp(...replacement.match(/^\/(.*)\/(\w*)$/s).slice(1));
    return false;
  } catch {
    const lines = sources.find(({ name }) => name === fileName).content.split(/\r\n|[\n\r\u2028\u2029]/);
    badRegexes.set(lines[start.line].slice(start.column, end.column), fileName);
    return true;
  }
}

/** The ids of mutants count through one call, so a source that fails is found alone, and the rest go together again. */
async function instrumentAll() {
  const readable = () => sources.filter(({ name }) => !(name in errors));
  const first = await instrument(sources).catch(async () => {
    for (const source of sources) await instrument([source]).catch((error) => (errors[source.name] = String(error)));
    return instrument(readable());
  });
  return first.mutants.filter(isBadRegex).length > 0 ? instrument(readable()) : first;
}

async function check(name, mutants) {
  const checker = create("Checker", name);
  await checker.init();
  const byId = new Map(mutants.map((mutant) => [mutant.id, mutant]));
  for (const ids of (await checker.group?.(mutants)) ?? mutants.map(({ id }) => [id])) {
    const results = await checker.check(ids.map((id) => byId.get(id)));
    for (const id of ids) if (results[id].status !== "passed") byId.get(id).status = "CompileError";
  }
}

const { files, mutants } = await instrumentAll();
for (const name of checkers) {
  const open = mutants.filter(({ status }) => !status);
  if (open.length > 0) await check(name, open);
}
const texts = { ...probed, ...Object.fromEntries(files.map(({ name, content }) => [name, content])) };
for (const name of unchecked) {
  const file = { name, content: texts[name] ?? readFileSync(name, "utf8"), mutate: false };
  texts[name] = (await instrumenter.disableTypeChecks(file, mutator).catch(() => file)).content;
}
const withBadRegex = [...new Set(badRegexes.values())];
writeFileSync(answerFile, JSON.stringify({ texts, mutants, errors, withBadRegex, placed: [...placed] }));
// A checker may have left a compiler watching.
process.exit();
