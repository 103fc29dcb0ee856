import assert from "node:assert/strict";
import { test } from "node:test";
import { painter, widthOf } from "../../reports/terminal.js";
import { pickFrom, QUIT } from "./pick.js";
import { createBoard } from "./record-board.js";
import { boardLines } from "./record-table.js";

const paint = painter(false);
const plan = (name, ids, more = {}) => ({ name, cases: ids.map((id) => ({ id, ...more })) });
const BOT = plan("bot", ["refund", "返品", "late"], { variants: ["small", "large"], trials: 2 });
const UNIT = plan("unit", ["src/a.ts"]);

test("the table shows each variant, and each case as it stands", () => {
  const board = createBoard([BOT]);
  const call = (id, variant, step, more) =>
    board.onCall({ suite: "bot", case: id, variant, kind: "output", slot: variant, step, ...more });
  call("refund", "small", "done", { usage: { cost: 0.25 } });
  call("返品", "small", "failed");
  call("返品", "large", "started");
  const result = (variant, status, outcomes, more) => ({
    ...{ suite: "bot", case: "refund", variant, status, trials: { outcomes }, ...more },
  });
  board.onCase({
    suite: "bot",
    case: "refund",
    results: [
      result("small", "pass", "PP"),
      result("small", "fail", "FF", { advisory: true }),
      result("large", "fail", "FP"),
    ],
  });
  assert.deepEqual(
    boardLines(board, { columns: 80, rows: 20, paint }).map((line) => line.trimEnd()),
    [
      "1 call done, 1 failed, spent 0.25+, 1 running",
      "# Variant  Cases  Pass   Cost  Errors  Calls",
      "1 small      1/3     1  0.25+       1      2",
      "2 large      1/3     0                     0",
      "",
      "Case    small     large",
      "refund  pass 2/2  FAIL 1/2",
      "返品    … 1/2     … 0/2",
      "late    ·         ·",
    ],
  );
});

test("the table fits any screen, and no name can steer the terminal", () => {
  const ids = Array.from({ length: 40 }, (_, at) => `${"返品\u001b[2J\n".repeat(at % 9)}${at}`);
  const variants = Array.from({ length: 12 }, (_, at) => `模型-${"x".repeat(at * 3)}`);
  for (const plans of [[plan("s", ids, { variants, trials: 10 }), UNIT], [UNIT], [BOT]]) {
    const board = createBoard(plans);
    for (const columns of [8, 13, 21, 34, 80, 200]) {
      for (const rows of [1, 2, 3, 4, 5, 7, 8, 9, 23, 70]) {
        const lines = boardLines(board, { columns, rows, paint });
        const fits = lines.length <= rows && lines.every((line) => widthOf(line) <= columns && !/\p{Cc}/u.test(line));
        assert.ok(fits, `${columns} by ${rows}:\n${lines.join("\n")}`);
      }
    }
  }
});

const [DOWN, UP, ENTER, ALL] = ["\u001b[B", "\u001b[A", "\r", "\u0001"];

async function picked(plans, keys) {
  const left = [...keys];
  const chosen = await pickFrom(plans, {
    key: async () => left.shift() ?? QUIT,
    show: (frame) => assert.ok(frame({ columns: 20, rows: 3, paint }).every((line) => widthOf(line) <= 20)),
  });
  assert.deepEqual(left, []);
  return chosen.flatMap(({ name, cases }) => cases.map(({ id, variants = [] }) => [name, id, ...variants].join(" ")));
}

test("--pick narrows the plans to what was ticked", async () => {
  for (const [keys, expected] of [
    [[ENTER, ENTER], ["bot refund small"]],
    [[DOWN + DOWN + DOWN, ENTER], ["unit src/a.ts"]],
    [
      [ALL, ENTER, DOWN, " ", DOWN, DOWN, " ", ENTER],
      ["bot 返品 small large", "unit src/a.ts"],
    ],
    [[UP, " ", " ", DOWN, " ", UP, ENTER, "LA", ENTER], ["bot late large"]],
    [["bot", ALL, ENTER, "返x", ENTER, "\u007f", ENTER], ["bot 返品 small large"]],
  ]) {
    assert.deepEqual(await picked([BOT, UNIT], keys), expected);
  }
});

test("neither Esc nor pasted text starts a call", async () => {
  for (const keys of [[QUIT], [ENTER, QUIT], ["small\r\r", "\r\n\r\n"]])
    await assert.rejects(picked([BOT], keys), { message: /cancelled, so nothing was recorded/ });
});
