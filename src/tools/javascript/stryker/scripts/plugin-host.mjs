// Creates Stryker's plugins outside its command, through the injector that the plugins' interface is written for.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** Imports a package as the package in `folder` would. Node can look up only what `require` would get from there. */
export async function importFrom(folder, name) {
  if (name.startsWith("file:")) return import(name);
  const { resolve } = createRequire(join(realpathSync(folder), "package.json"));
  const [, owner, subpath] = /^((?:@[^/]+\/)?[^/]+)(.*)/.exec(name);
  const manifest = resolve
    .paths(name)
    .map((path) => join(path, owner, "package.json"))
    .find(existsSync);
  let entry = manifest && JSON.parse(readFileSync(manifest, "utf8")).exports;
  while (entry && typeof entry === "object") entry = entry[`.${subpath}`] ?? entry.import ?? entry.default;
  return import(pathToFileURL(entry ? join(manifest, "..", entry) : resolve(name)));
}

const ignore = () => {};
export const logger = new Proxy({}, { get: (_, method) => (method === "error" ? console.error : ignore) });

/** Fills in the defaults that a JSON Schema gives. */
function withDefaults(value, schema, root = schema) {
  const { properties = {} } = root.definitions?.[schema.$ref?.split("/").pop()] ?? schema;
  for (const [key, property] of Object.entries(properties)) {
    if (value[key] === undefined && "default" in property) value[key] = structuredClone(property.default);
    if (value[key]?.constructor === Object) withDefaults(value[key], property, root);
  }
}

/** `core` is the folder of Stryker's core. The result creates a plugin of the modules by its kind and name. */
export async function pluginHost(core, modules, options, fileDescriptions = {}) {
  const { createInjector } = await importFrom(core, "typed-inject");
  const { strykerCoreSchema } = await importFrom(core, "@stryker-mutator/api/core");
  for (const schema of [strykerCoreSchema, ...modules.map((module) => module.strykerValidationSchema ?? {})])
    withDefaults(options, schema);
  const injector = createInjector()
    .provideValue("options", options)
    .provideValue("fileDescriptions", fileDescriptions)
    .provideValue("logger", logger)
    .provideValue("getLogger", () => logger);
  const plugins = modules.flatMap((module) => module.strykerPlugins ?? []);
  return (kind, name) => {
    const plugin = plugins.find((each) => each.kind === kind && each.name.toLowerCase() === name.toLowerCase());
    if (!plugin) throw new Error(`Cannot find Stryker's ${kind} plugin "${name}"`);
    if (plugin.factory) return injector.injectFunction(plugin.factory);
    return plugin.value ?? injector.injectClass(plugin.injectableClass);
  };
}
