// Plays made-up calls on a store in memory, for the tests of core/.
import assert from "node:assert/strict";
import { createPlayer } from "../../core/play.js";
import { createRedactor } from "../../core/redaction/redact.js";
import { createSession } from "../../core/session.js";
import { memoryPorts } from "./memory-ports.js";
import { testCall } from "./test-call.js";

export const PATH = "recordings/s/c.json";
export const crash = () => Promise.reject(new Error("down"));
export const never = () => assert.fail("no call may be made");

const REDACTOR = createRedactor(() => []);
const PRICES = { m: { input: 1e6, output: 0 }, free: { input: 0, output: 0 } };

export function bench(kind) {
  const ports = memoryPorts();
  const files = ports.stored;
  const player = (session, id = "c") => createPlayer(session, { suite: "s", case: id }, REDACTOR, "Record it.", PRICES);
  const call = (more) =>
    testCall({
      kind,
      slot: kind,
      inputs: { a: "1" },
      redact: (result, redactor) => redactor.json(result),
      perform: async () => ({ result: "first" }),
      ...more,
    });
  async function play(mode, more = {}, options = {}) {
    const outcome = await player(createSession(ports, { mode, ...options })).play(call(more));
    return outcome.cause ?? outcome.result;
  }
  /** With what an observer heard of it, less the call's place. */
  async function observe(mode, more = {}, options = {}) {
    const heard = [];
    const onCall = ({ suite: _suite, case: _case, kind: _kind, slot: _slot, ...event }) => heard.push(event);
    const outcome = await player(createSession(ports, { mode, onCall, ...options })).play(call(more));
    return { outcome, heard };
  }
  return { files, ports, player, call, play, observe };
}

export const second = { perform: async () => ({ result: "second" }) };

export const started = (message) => ({ step: "started", message });
export const LIMIT = "--max-calls 0 is reached";
export const changed = { inputs: { a: "2" } };
