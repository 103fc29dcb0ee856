// The fixtures are what the real agents printed, in `npm run bench agent-clis`.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { REPO } from "../../e2e/support/shared-data.js";
import { readClaudeEvents } from "./claude.js";
import { readCopilotEvents } from "./copilot.js";

const WORKSPACE = "/home/user/tmp/workspace/";

function fixture(name) {
  const file = join(REPO, "fixtures/agents", `${name}.jsonl`);
  return existsSync(file) ? readFileSync(file, "utf8").replaceAll(WORKSPACE, "") : undefined;
}

const without = (pattern) => (stream) => {
  const lines = stream.split("\n");
  assert.ok(lines.some((line) => pattern.test(line)));
  return lines.filter((line) => !pattern.test(line)).join("\n");
};
const callsOf = ({ toolCalls }) => toolCalls.map(({ name, failed }) => name + (failed ? "!" : "")).join(" ");
const access = (paths = [], tried = [], unseen = []) => ({ paths, tried, unseen });

const VENDORS = {
  claude: { parse: readClaudeEvents, calls: "Skill Read Read! Write", unseen: ["Bash", "Grep"], task: "Agent" },
  copilot: { parse: readCopilotEvents, calls: "skill view view! create", unseen: ["bash", "grep"], task: "task" },
};

for (const [vendor, { parse, calls, unseen, task }] of Object.entries(VENDORS)) {
  const read = (name, edit = (stream) => stream) =>
    parse(edit(fixture(`${vendor}-${name}`)), fixture(`${vendor}-${name}.usage`));

  test(`${vendor}: the answer, the calls, the files and the tokens`, () => {
    const { facts, skills } = read("works", (stream) => `An update is available\n${stream}`);
    assert.equal(facts.answer, "The plan is ready.");
    assert.equal(callsOf(facts), calls);
    assert.deepEqual([facts.read, facts.written], [access(["notes.txt"], ["absent.txt"]), access(["plan.md"])]);
    assert.deepEqual([facts.usage.inputTokens, facts.usage.outputTokens, facts.models.length], [600, 50, 1]);
    assert.ok(skills.includes("tidy"));
  });

  test(`${vendor}: a refused call reached no file`, () => {
    const { facts } = read("refused");
    assert.deepEqual(
      [facts.read, facts.written],
      [access([], ["/home/user/tmp/outside.txt"]), access([], ["plan.md"])],
    );
  });

  test(`${vendor}: a shell, a search for lines and an unknown tool leave files unseen`, () => {
    const { facts } = read("shell");
    assert.deepEqual([facts.read.unseen, facts.written.unseen], [unseen, unseen.slice(0, 1)]);
    const renamed = read("works", (stream) => stream.replace(/"(?:Write|create)"/g, '"constructor"')).facts;
    assert.deepEqual([renamed.read.unseen, renamed.written], [["constructor"], access([], [], ["constructor"])]);
  });

  test(`${vendor}: a subagent's calls and tokens count, and its answer does not`, () => {
    const { facts } = read("subagent");
    assert.deepEqual(
      [facts.answer, facts.read, facts.usage.inputTokens],
      ["The plan is ready.", access(["notes.txt"]), 480],
    );
    const silent = read("subagent", without(/"parent_tool_use_id":"|"parentToolCallId":"/));
    assert.deepEqual(silent.facts.read, access([], [], [task]));
  });

  test(`${vendor}: a call that never ended may have reached its file`, () => {
    const { facts } = read("works", without(/"tool_result"|tool\.execution_complete/));
    assert.deepEqual([facts.written.paths, facts.written.unseen.length], [[], 1]);
  });

  test(`${vendor}: an error is no answer, whatever the exit code`, () => {
    assert.match(read("error").error, /400 the scripted model refuses/);
    assert.match(read("error", (stream) => stream.replace('"exitCode":1', '"exitCode":0')).error, /refuses/);
  });

  test(`${vendor}: a stream with no result, or with a broken event, gives nothing`, () => {
    assert.equal(read("works", without(/"type":"result"/)), undefined);
    assert.equal(
      read("works", (stream) => stream.replace(/notes\.txt.*/, "")),
      undefined,
    );
    assert.equal(parse(""), undefined);
  });

  test(`${vendor}: tokens that nobody counted are absent`, () => {
    const uncounted = (text = "") => text.replace(/(Tokens":)\d+/g, "$10");
    const { facts } = parse(uncounted(fixture(`${vendor}-works`)), uncounted(fixture(`${vendor}-works.usage`)));
    assert.equal("usage" in facts, false);
  });
}

test("copilot: a patch names its files, and with no usage file there is no usage", () => {
  const { facts } = readCopilotEvents(fixture("copilot-patch"));
  assert.deepEqual([facts.written, facts.usage, facts.models], [access(["plan.md"]), undefined, ["gpt-5.4"]]);
});

test("copilot: a session that ends on a tool call has no answer", () => {
  assert.match(
    readCopilotEvents(without(/The plan is ready/)(fixture("copilot-works"))).error,
    /before it gave an answer/,
  );
});

test("claude: an error with no result text is named", () => {
  const result = { type: "result", subtype: "error_max_turns", is_error: true, errors: [] };
  assert.deepEqual(readClaudeEvents(JSON.stringify(result)), { error: "error_max_turns" });
});
