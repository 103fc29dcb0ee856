// What an agent did, in one shape for every runner.
import type { Json } from "../../core/basics/json.js";
import type { Usage } from "../../core/cost/usage.js";

export interface AgentToolCall {
  /** As the agent names it: Copilot's `view` is Claude Code's `Read`. */
  name: string;
  args: Json;
  /** The call was refused, or ended in an error. */
  failed?: true | undefined;
}

/** Paths are sorted, and from the workspace with `/`. One outside it is absolute. */
export interface FileAccess {
  paths: string[];
  /** What the agent asked for in a call that failed. */
  tried: string[];
  /** Tools that it used and that may reach files unseen, such as a shell. With any, `paths` may lack some. */
  unseen: string[];
}

/** Not yet redacted. A part for which there is no evidence is absent, never empty. */
export interface AgentFacts {
  /** The last thing that it said. */
  answer: string;
  /** In order, those of its subagents included. */
  toolCalls?: AgentToolCall[] | undefined;
  read?: FileAccess | undefined;
  written?: FileAccess | undefined;
  /** Input tokens include cached ones. There is no latency. */
  usage?: Usage | undefined;
  models?: string[] | undefined;
}
