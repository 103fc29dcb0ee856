// Where a Python file touches the world outside it.

import { BOUNDARY_KINDS, type Boundary, type BoundaryKind } from "../profile.js";
import { bindingsOf, dottedOf, type Module } from "./module.js";
import { around, is, lastName, rootOf, textOf } from "./syntax/nodes.js";
import type { Node } from "./syntax/tree.js";

/** A name stands for its members too. */
const NAMES: Readonly<Record<BoundaryKind, RegExp>> = {
  files:
    /^(?:open|io\.open|shutil|tempfile|glob|fileinput|shelve|sqlite3|aiofiles|(?:gzip|bz2|lzma|codecs|tarfile)\.open|zipfile\.ZipFile|os\.(?:open|remove|unlink|rename|replace|mkdir|makedirs|rmdir|listdir|scandir|walk|l?stat|chmod|symlink|access|path\.(?:exists|isfile|isdir|islink|getsize|getmtime)))(?:\.|$)/,
  network:
    /^(?:socket\.(?:socket|create_\w+|getaddrinfo|gethostby\w+)|urllib\.request\.url(?:open|retrieve)|http\.client\.HTTPS?Connection|(?:smtplib|ftplib|imaplib)\.[A-Z]{3}\w*|asyncio\.(?:open_connection|start_server)|(?:requests|httpx|urllib3|aiohttp)\.(?:get|post|put|patch|delete|head|request|stream|\w*(?:Session|Client|PoolManager))|boto3\.(?:client|resource)|(?:psycopg2?|pymysql|asyncpg|websockets)\.connect|redis\.Redis|(?:openai|anthropic)\.\w*(?:OpenAI|Anthropic))(?:\.|$)/,
  clock:
    /^(?:time\.(?:time|monotonic|perf_counter|process_time)(?:_ns)?|(?:time|asyncio)\.sleep|datetime\.(?:datetime|date)\.(?:now|utcnow|today)|threading\.Timer)(?:\.|$)/,
  randomness: /^(?:random|secrets|numpy\.random|os\.urandom|uuid\.uuid[147])(?:\.|$)/,
  environment:
    /^(?:os\.(?:environ|getenv|putenv|getcwd|chdir|name)|sys\.(?:argv|platform)|platform|getpass|dotenv)(?:\.|$)/,
  processes:
    /^(?:input|subprocess\.(?:run|call|check_\w+|Popen|get\w+)|multiprocessing\.(?:Process|Pool)|asyncio\.create_subprocess_\w+|os\.(?:system|popen|fork|kill|_exit|exec\w+|spawn\w+)|sys\.(?:exit|stdin|stdout|stderr)|signal\.signal)(?:\.|$)/,
};

/** Only a `pathlib.Path` has these. */
const OF_PATH = /^(?:(?:read|write)_(?:text|bytes)|iterdir|rglob|is_file|is_dir)$/;

const annotationOf = (node: Node | undefined): Node | undefined =>
  is(node, "arg", "AnnAssign") ? node.annotation : is(node, "FunctionDef") ? node.returns : undefined;

const isAnnotation = (node: Node): boolean => [node, ...around(node)].some((it) => annotationOf(it.parent) === it);

function nameAt(node: Node): string {
  const { parent } = node;
  if (!is(node, "Name", "Attribute") || parent?.type === "Attribute") return "";
  if (parent?.type === "Assign" && parent.value !== node && node.type === "Name") return "";
  const dotted = dottedOf(node);
  // With nothing of that name in sight, only the built-ins are what they are called.
  const root = rootOf(node);
  if (!dotted || (!/^(?:open|input)$/.test(dotted) && bindingsOf(lastName(root), root).length === 0)) return "";
  const key = parent?.type === "Subscript" ? parent.slice : parent?.type === "Call" ? parent.args[0] : undefined;
  const variable = /^os\.(?:getenv|environ(?:\.get)?)$/.test(dotted) ? textOf(key) : undefined;
  return variable === undefined ? dotted : `os.environ.${variable}`;
}

export function boundariesOf({ nodes, lineAt }: Module): Boundary[] {
  return nodes.flatMap((node): Boundary[] => {
    const isOfPath = node.type === "Attribute" && OF_PATH.test(node.attr) && node.parent?.type === "Call";
    const name = isOfPath ? `pathlib.Path.${node.attr}` : nameAt(node);
    const kind = isOfPath ? "files" : name && BOUNDARY_KINDS.find((each) => NAMES[each].test(name));
    return kind && !isAnnotation(node) ? [{ kind, name, line: lineAt(node.start) }] : [];
  });
}
