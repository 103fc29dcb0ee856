import assert from "node:assert/strict";
import { test } from "node:test";
import { sha256 } from "./sha256.js";

// The digests are those of Python's hashlib.
for (const [name, text, digest] of [
  ["no text", "", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"],
  ["the one-block example of FIPS 180-4", "abc", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"],
  [
    "the two-block example of FIPS 180-4",
    "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
    "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1",
  ],
  ["55 bytes", "a".repeat(55), "9f4390f8d30c2dd92ec9f095b65e2b9ae9b0a925a5258e241c9f1e910f734318"],
  ["63 bytes", "a".repeat(63), "7d3e74a05d7db15bce4ad9ec0658ea98e3f06eeecf16b4c6fff2da457ddc2f34"],
  ["64 bytes", "a".repeat(64), "ffe054fe7ae0cb6dc65c3af9b61d5209f439851db43d0ba5997337df154668eb"],
  ["120 bytes", "a".repeat(120), "2f3d335432c70b580af0e8e1b3674a7c020d683aa5f73aaaedfdc55af904c21c"],
  ["text beyond ASCII, as UTF-8", "é😀", "1184d1f608158eea09d297565575892231550c403aaa913008d867a97cfd5c76"],
  [
    "a lone surrogate, as the replacement character",
    "\ud800",
    "83d544ccc223c057d2bf80d3f2a32982c32c3c0db8e2674820da5064783fb097",
  ],
])
  test(`the digest of ${name}`, () => assert.equal(sha256(text), digest));
