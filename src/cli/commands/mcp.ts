import { serveStreams } from "../../server/mcp/stdio.js";
import type { Command } from "../command.js";
import { onStop, SERVER_FLAGS, serviceOf } from "../flags/server-flags.js";

export const mcp: Command = {
  summary: "Serve the gate to a coding agent, as MCP tools on standard input and output",
  topic: "Servers",
  flags: SERVER_FLAGS,
  examples: [
    ["mcp", "what an MCP client should start; it makes no paid call"],
    ["mcp --allow-paid", "let the agent record outputs and judges too"],
  ],

  async execute(path, given, console) {
    const service = serviceOf(path, given, console);
    const stop = new AbortController();
    onStop(() => stop.abort());
    if (process.stdin.isTTY) console.tell("Waiting for MCP messages. An MCP client should start this command.");
    await serveStreams(service, { input: process.stdin, write: console.print }, stop.signal);
    return 0;
  },
};
