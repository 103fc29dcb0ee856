import crypto from "node:crypto";
import { homedir, tmpdir } from "node:os";
import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { within } from "../core/errors.js";
import type { JudgeUsage, Ports, Variables } from "../core/ports.js";
import { escapeRegex } from "../core/text.js";
import { readDotenv } from "../formats/dotenv.js";
import { isFile, readUserText } from "./disk.js";
import { fileStorage } from "./file-storage.js";
import { createFiles } from "./files.js";
import { nodeAdvisor } from "./node-advisor.js";
import { nodeJudge } from "./node-judge.js";
import { timer } from "./web-platform.js";

/** The variables in the root's `.env`. */
export function dotenvOf(root: string): Variables {
  const dotenv = join(root, ".env");
  return Object.entries(isFile(dotenv) ? within(".env", () => readDotenv(readUserText(dotenv))) : {});
}

/** The environment first, then the root's `.env`. */
export function variablesOf(root: string): Ports["variables"] {
  const fromFile = dotenvOf(root);
  return () => [...Object.entries(process.env as Record<string, string>), ...fromFile];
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
  return {
    // The quicker way came with Node 20.12.
    sha256: (text) => crypto.hash?.("sha256", text) ?? crypto.createHash("sha256").update(text).digest("hex"),
    deadline: timer,
    now: () => performance.now(),
    variables,
    relativize: relativizer(root),
    storage: fileStorage(root),
    files: createFiles(root),
    judge: nodeJudge(root, variables, onJudgeUsage),
    advisor: nodeAdvisor(root),
  };
}
