import crypto from "node:crypto";
import { homedir, tmpdir } from "node:os";
import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { once } from "../core/basics/memo.js";
import { escapeRegex } from "../core/basics/text.js";
import type { JudgeUsage, Ports, Variables } from "../core/ports.js";
import type { VariableSource } from "../core/redaction/redact.js";
import { dotenvOf, otherDotenvsOf, PLACEHOLDER } from "./dotenv.js";
import { fileStorage } from "./file-storage.js";
import { createFiles } from "./files.js";
import { nodeAdvisor } from "./node-advisor.js";
import { nodeCheck } from "./node-check.js";
import { nodeJudge } from "./node-judge.js";
import { embedOverFetch, timer } from "./web-platform.js";

/** The environment first, then the root's `.env`. A placeholder that an app was given is no key for a judge. */
export function variablesOf(root: string): VariableSource {
  const fromFile = dotenvOf(root);
  const variables = (): Variables => [
    ...Object.entries(process.env as Record<string, string>).filter(
      ([, value]) => !String(value).includes(PLACEHOLDER),
    ),
    ...fromFile,
  ];
  return Object.assign(variables, { unused: otherDotenvsOf(root) });
}

function relativizer(root: string): Ports["relativize"] {
  return (message) => {
    const replace = (text: string, [folder, short]: [string, string]): string => {
      if (folder.length <= 1) return text;
      const forms = [pathToFileURL(folder).href, folder].map(escapeRegex).join("|");
      const pattern = new RegExp(`(?<![\\w/.])(?:${forms})(/|${escapeRegex(sep)}|(?![\\w-]))`, "g");
      return text.replace(pattern, (_, slash: string) => (short === "." && slash ? "" : short + slash));
    };
    const folders: [string, string][] = [
      [root, "."],
      [tmpdir(), "<tmp>"],
      [homedir(), "~"],
    ];
    return folders.reduce(replace, message);
  };
}

export function nodePorts(root: string, onJudgeUsage?: (usage: JudgeUsage) => void): Ports {
  const variables = variablesOf(root);
  const ports: Ports = {
    sha256: (text) => crypto.hash("sha256", text),
    deadline: timer,
    now: () => performance.now(),
    variables,
    relativize: relativizer(root),
    storage: fileStorage(root),
    files: createFiles(root),
    judge: nodeJudge(root, variables, onJudgeUsage),
    embed: embedOverFetch(variables),
    advisor: nodeAdvisor(root),
    runCheck: nodeCheck(root, variables),
    userCode: once(async () => (await import("./user-code.js")).codeReader(root, ports)),
  };
  return ports;
}
