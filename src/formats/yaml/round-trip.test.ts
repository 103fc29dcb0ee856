import assert from "node:assert/strict";
import { test } from "node:test";
import { randomJson, randomText, seeded } from "../../e2e/support/random.js";
import { readYaml } from "./read.js";

const PIECES = [
  "a",
  "word",
  "b c",
  " ",
  "\n",
  "\n",
  "\t",
  "'",
  '"',
  "\\",
  ": ",
  " #",
  "- ",
  "é",
  "7",
  "---",
  "__proto__",
];
const isCollection = (value) => typeof value === "object" && value !== null;

/** Writes YAML, choosing at random among the styles that can hold each value. */
function writerOf(random) {
  const sometimes = (text) => random.pick(["", "", text]);
  const anchors = new Map();
  let anchorCount = 0;

  function scalar(value) {
    if (typeof value !== "string") return value === null ? random.pick(["null", "~"]) : String(value);
    const styles = [JSON.stringify(value)];
    if (!value.includes("\n")) styles.push(`'${value.replaceAll("'", "''")}'`);
    if (/^[a-z_é][^\n:#]*$/.test(value) && value === value.trim()) styles.push(value, value);
    return random.pick(styles);
  }

  function flow(value, margin) {
    if (!isCollection(value)) return scalar(value);
    const gap = () => random.pick(["", " ", `\n${margin}`, ` # ]\n${margin}`]);
    const members = Object.entries(value).map(
      ([key, member]) => gap() + (Array.isArray(value) ? "" : `${scalar(key)}: `) + flow(member, margin),
    );
    const body = members.join(",") + (members.length > 0 ? sometimes(",") : "") + gap();
    return Array.isArray(value) ? `[${body}]` : `{${body}}`;
  }

  function blockScalar(text, indent) {
    const step = 1 + random.below(3);
    const chomping = !text.endsWith("\n") ? "-" : /[^\n]\n$/.test(text) ? sometimes("+") : "+";
    const stated = /^\n* /.test(text) ? step : sometimes(step);
    const isFolded = !/^[ \t]/m.test(text) && random.below(2) === 0;
    const body = isFolded ? text.replace(/(?<=.)\n+(?=.)/g, "$&\n").replace(/(?<=\S) (?=\S)/g, "\n") : text;
    const lines = body.replace(/\n$/, "").split("\n");
    const indented = lines.map((line) => `${line && " ".repeat(indent + step)}${line}\n`);
    return ` ${isFolded ? ">" : "|"}${stated}${chomping}\n${indented.join("")}`;
  }

  function block(value, indent) {
    const margin = " ".repeat(indent);
    const start = (key) => random.pick([`${scalar(key)}:`, `${scalar(key)} :`, `? ${scalar(key)}\n${margin}:`]);
    return Object.entries(value)
      .map(([key, member]) => {
        const isItem = Array.isArray(value);
        return margin + (isItem ? "-" : start(key)) + after(member, indent, isItem);
      })
      .join("");
  }

  function styled(value, indent, isItem, mayShareLine) {
    if (typeof value === "string" && /\S/.test(value) && random.below(2) === 0) return blockScalar(value, indent);
    if (!isCollection(value) || Object.keys(value).length === 0 || random.below(4) === 0) {
      return ` ${flow(value, " ".repeat(indent + 1))}${sometimes(" # note")}\n${sometimes("\n")}`;
    }
    if (isItem && mayShareLine && random.below(2) === 0) return block(value, indent + 2).slice(indent + 1);
    const least = Array.isArray(value) && !isItem ? 0 : 1;
    return `${sometimes(" # note")}\n${block(value, indent + least + random.below(3))}`;
  }

  /** The text after a `-` or a `:`. */
  function after(value, indent, isItem) {
    const identity = JSON.stringify(value);
    if (anchors.has(identity)) return ` *${anchors.get(identity)}\n`;
    if (random.below(4) > 0) return styled(value, indent, isItem, true);
    const name = `a${anchorCount++}`;
    const text = ` &${name}${styled(value, indent, isItem, false)}`;
    anchors.set(identity, name);
    return text;
  }

  return (value) => (sometimes("---\n") + block(value, 0)).replaceAll("\n", random.pick(["\n", "\r\n"]));
}

test("random data reads back from a mix of block, flow, quoted and aliased styles", () => {
  const random = seeded(1);
  for (let round = 0; round < 3000; round++) {
    const [a, b] = [0, 1].map(() => randomJson(random, () => randomText(random, PIECES)));
    const value = round % 2 === 0 ? [a, b, a] : { a, b, again: a };
    const text = writerOf(random)(value);
    assert.doesNotThrow(() => assert.deepEqual(readYaml(text), value), JSON.stringify(text));
  }
});

test("JSON reads as itself", () => {
  const random = seeded(2);
  for (let round = 0; round < 2000; round++) {
    const value = randomJson(random);
    const text = JSON.stringify(value, null, random.pick([0, 2, "\t"]));
    assert.deepEqual(readYaml(text), value, text);
  }
});
