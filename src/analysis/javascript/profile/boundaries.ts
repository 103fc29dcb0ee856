// Where a file touches the world outside it.

import { BOUNDARY_KINDS, type Boundary, type BoundaryKind } from "../../profile.js";
import type { Expression, Node, Of } from "../syntax/tree.js";
import { walk } from "../syntax/walk.js";
import { loadedModule, type Origin, originOf, type References } from "./scopes.js";

/**
 * A name stands for its members too. `a.{b,c}` is `a.b` and `a.c`. Some single names have braces as well, since the
 * import check searches the text for uses of the clock and of chance, and cannot tell a use from an entry here.
 */
type Names = Readonly<Record<BoundaryKind, string>>;

const PROCESS_STATE = "process.{env,argv,cwd,chdir,platform,arch,pid,execPath,versions}";
const PROCESS_CLOCK = "process.{hrtime,uptime}";
const PROCESS_CONTROL = "process.{exit,exitCode,kill,abort,send,stdin,stdout,stderr}";
const WEB_RANDOM = "crypto.{randomUUID,getRandomValues}";

const GLOBALS: Names = {
  files:
    "localStorage sessionStorage indexedDB Bun.{file,write} Deno.{open,readFile,readTextFile,writeFile,writeTextFile}",
  network: "fetch XMLHttpRequest WebSocket EventSource navigator.sendBeacon Bun.serve Deno.{serve,connect,listen}",
  clock: `{Date,performance}.now Temporal.Now setTimeout setInterval requestAnimationFrame AbortSignal.timeout ${PROCESS_CLOCK}`,
  randomness: `Math.{random} ${WEB_RANDOM}`,
  environment: `import.meta.env Bun.env Deno.{env,args} location document.cookie navigator.{language,userAgent} ${PROCESS_STATE}`,
  processes: `Worker SharedWorker Bun.{spawn,spawnSync} Deno.{Command,exit} ${PROCESS_CONTROL}`,
};

const MODULES: Names = {
  files:
    "fs fs-extra graceful-fs glob fast-glob globby tinyglobby chokidar rimraf mkdirp sqlite sqlite3 better-sqlite3",
  network:
    "{http,https}.{get,request,createServer,Server} http2 net.{connect,createConnection,createServer,Socket,Server} " +
    "tls dgram dns axios got ky node-fetch cross-fetch undici superagent ws socket.io-client nodemailer " +
    "pg mysql mysql2 mongodb mongoose redis ioredis",
  clock: `timers perf_hooks ${PROCESS_CLOCK}`,
  randomness: `crypto.{randomBytes,randomInt,randomFill,randomFillSync,generateKeyPair,generateKeyPairSync} ${WEB_RANDOM} uuid.{v1,v4,v6,v7} nanoid`,
  environment: `os.{EOL,arch,cpus,availableParallelism,homedir,hostname,networkInterfaces,platform,release,tmpdir,type,userInfo} dotenv ${PROCESS_STATE}`,
  processes: `child_process cluster worker_threads execa cross-spawn shelljs ${PROCESS_CONTROL}`,
};

function expand(name: string): string[] {
  const [group, choices] = /\{(.*?)\}/.exec(name) ?? [];
  return group && choices ? choices.split(",").flatMap((choice) => expand(name.replace(group, choice))) : [name];
}

function tableOf(names: Names): ReadonlyMap<string, BoundaryKind> {
  const namesOf = (kind: BoundaryKind): string[] => names[kind].split(" ").flatMap(expand);
  return new Map(BOUNDARY_KINDS.flatMap((kind) => namesOf(kind).map((name) => [name, kind] as const)));
}

const KIND_OF_GLOBAL = tableOf(GLOBALS);
const KIND_OF_MODULE = tableOf(MODULES);
const GLOBAL_OBJECT = /^(?:global(?:This)?|window|self)$/;

function boundaryAt({ isModule, path: [root = "", ...members] }: Origin): Omit<Boundary, "line"> | undefined {
  const start = isModule ? root.replace(/^node:/, "").split("/") : GLOBAL_OBJECT.test(root) ? [] : [root];
  const path = [...start, ...members];
  for (let length = 1; length <= Math.min(path.length, 2); length++) {
    const kind = (isModule ? KIND_OF_MODULE : KIND_OF_GLOBAL).get(path.slice(0, length).join("."));
    if (!kind) continue;
    const takesMember = length === 1 || path[1] === "env";
    return { kind, name: path.slice(0, path[1] === "promises" ? 3 : length + Number(takesMember)).join(".") };
  }
  return undefined;
}

/** Whether the parent only goes on with the chain, or tests that it exists, so that this is not yet a use. */
function isPassedOn(node: Node, parent: Node | undefined): boolean {
  if (parent?.type === "MemberExpression") return parent.object === node;
  return parent?.type === "TypeWrapper" || (parent?.type === "UnaryExpression" && parent.operator === "typeof");
}

export function boundariesOf(
  program: Of<"Program">,
  references: References,
  lineOf: (node: Node) => number,
): Boundary[] {
  const found = new Map<string, Boundary>();

  function add(node: Node, boundary: Omit<Boundary, "line"> | undefined): void {
    if (boundary) found.set(`${lineOf(node)} ${boundary.name}`, { ...boundary, line: lineOf(node) });
  }

  function use(node: Expression, parent: Node | undefined): void {
    const origin = originOf(node, references);
    if (!origin || (origin.isModule && parent?.type === "VariableDeclarator")) return;
    let root = node;
    while (root.type === "MemberExpression") root = root.object;
    // After `const { PORT } = process.env`, the variable is a plain string.
    const isCopy = root.type === "Identifier" && originOf(root, references)?.path.slice(0, -1).includes("env");
    if (!isCopy) add(node, boundaryAt(origin));
  }

  walk(program, (node, ancestors) => {
    const parent = ancestors.at(-1);
    if (references.has(node) || node.type === "MemberExpression" || node.type === "TypeWrapper") {
      if (!isPassedOn(node, parent)) use(node as Expression, parent);
    } else if (node.type === "CallExpression" || node.type === "NewExpression") {
      const origin = node.arguments.length === 0 ? originOf(node.callee, references) : undefined;
      if (origin?.isModule === false && origin.path.filter((key) => !GLOBAL_OBJECT.test(key)).join() === "Date")
        add(node, { kind: "clock", name: "Date" });
    }
    const isForEffect =
      node.type === "ImportDeclaration" ? node.specifiers.length === 0 : parent?.type === "ExpressionStatement";
    const module = isForEffect ? loadedModule(node) : undefined;
    if (module !== undefined) add(node, boundaryAt({ isModule: true, path: [module] }));
  });
  return [...found.values()];
}
