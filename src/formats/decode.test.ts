import assert from "node:assert/strict";
import { test } from "node:test";
import { randomText, seeded } from "../e2e/support/random.js";
import { decodeText } from "./decode.js";

const utf8 = (text) => Buffer.from(text);
const utf16le = (text) => Buffer.from(text, "utf16le");
const utf16be = (text) => utf16le(text).swap16();
const utf32le = (text) => Buffer.from(Uint32Array.from(text, (character) => character.codePointAt(0)).buffer);
const latin1 = (text) => Buffer.from(text, "latin1");

const random = seeded(3);
const TEXTS = [
  "a",
  "KEY=secret",
  "a\rb\r",
  '{"a":"上"}',
  "é,b\r\n😀\n",
  "вопрос,ответ",
  "質問,回答\n一番目の質問,答え\n",
  ...Array.from({ length: 200 }, () => `id,input\n${randomText(random)}`),
];

for (const [name, encode] of Object.entries({ utf8, utf16le, utf16be })) {
  test(`${name} reads with one byte-order mark or two`, () => {
    for (const text of ["", ...TEXTS]) {
      for (const marks of ["\ufeff", "\ufeff\ufeff"]) assert.equal(decodeText(encode(marks + text)), text);
    }
  });
}

test("text with no byte-order mark is UTF-8", () => {
  for (const text of ["", ...TEXTS]) assert.equal(decodeText(utf8(text)), text);
});

for (const [name, encode] of Object.entries({ utf16le, utf16be })) {
  test(`${name} with no byte-order mark is refused, and the message names it`, () => {
    const message = /UTF-16.*save the file as UTF-8/i;
    for (const text of TEXTS) assert.throws(() => decodeText(encode(text)), { name: "InputError", message }, text);
  });
}

test("a zero byte in a UTF-8 source file does not make it UTF-16", () => {
  for (const text of ['a\0 = "b";\n', 'join("\0");\n']) assert.equal(decodeText(utf8(text), "a.ts"), text);
});

for (const [name, bytes, message] of [
  ["Windows-1252", latin1("a\r\nb\r\ncafé\r\n"), /Windows-1252.*Save the file as UTF-8/],
  ["Windows-1252 with CR line ends", latin1("a\rb\r\x93c\x94"), /not UTF-8/],
  ["a bad byte at the end of its line", latin1("a\nbé\nc\n"), /not UTF-8/],
  ["a bad byte below a real U+FFFD", Buffer.concat([utf8("\ufffd\n\n"), latin1("é")]), /not UTF-8/],
  ["UTF-16 that is cut short", utf16le("\ufeffa\nb").subarray(0, -1), /damaged UTF-16/],
  ["half a surrogate pair", utf16be("\ufeffa\n\ud83db"), /damaged UTF-16/],
  ["UTF-32 with a mark", utf32le("\ufeffab\n"), /^line 1: .*UTF-32/],
  ["UTF-32 without one", utf32le("ab\n"), /^line 1: .*UTF-32/],
  ["big-endian UTF-32", utf32le("\ufeffab\n").swap32(), /not UTF-8/],
  ["unmarked UTF-16 that is also valid UTF-8", utf16le("あいう\nえお"), /^line 2: .*unmarked UTF-16/],
  ["unmarked UTF-16 with a letter that holds the byte of a line end", utf16le("VIP晚上"), /unmarked UTF-16/],
  ["a workbook", latin1("PK\x03\x04\x14\0\0\0"), /^line 1: .*workbook.*Export it as CSV/],
]) {
  test(`${name} is refused`, () => assert.throws(() => decodeText(bytes), { name: "InputError", message }));
}
