import assert from "node:assert/strict";
import { test } from "node:test";
import { domainToASCII } from "node:url";
import { seeded } from "../../e2e/support/random.js";
import { FORMATS } from "./formats.js";
import { fromPunycode, toPunycode } from "./punycode.js";

// biome-ignore format: a row a line
const SAMPLES = {
  date: [["2000-02-29"], ["1900-02-29", "2025-4-01"]],
  time: [["07:15:00.5+02:00", "00:59:60+01:00"], ["07:15:00", "12:00:60Z"]],
  "date-time": [["2025-03-04T07:15:00Z"], ["2025-03-04 07:15:00Z", "2025-03-04T07:15:00"]],
  duration: [["P3W", "P2M9DT10M"], ["P", "P3DT", "P3W1D", "PT5S2H"]],
  email: [["desk+a@example.test", '"a b"@[10.0.0.1]'], ["desk", "a..b@example.test", "å@example.test"]],
  "idn-email": [["å@blåbær.test"], ["å å@example.test"]],
  hostname: [["A-1.example.test", "xn--blbr-roah.test"], ["a_b.test", "blåbær.test", "xn--zz.test"]],
  "idn-hostname": [["blåbær.test"], ["☃.test", "-å.test"]],
  ipv4: [["10.0.0.255"], ["10.0.0.256", "10.0.0.01"]],
  ipv6: [["fd00::1", "::10.0.0.1"], ["1::2::3", "10.0.0.1", "1:2:3:4::5:6:7:8"]],
  uri: [["https://u@example.test:80/a%20b?c#d"], ["/a", "https://example.test/a b", "a:b#c#d"]],
  "uri-reference": [["../a?b", ""], [":a", "%g0"]],
  iri: [["https://blåbær.test/å"], ["å", "hå://a"]],
  "iri-reference": [["å#å"], ["å å"]],
  "uri-template": [["/pets{/id}{?page,tags*}"], ["/pets/{id", "{a b}"]],
  uuid: [["0a1b2c3d-0000-4000-8000-ABCDEFabcdef"], ["0a1b2c3d"]],
  "json-pointer": [["", "/a~1b/0"], ["a", "/a~b"]],
  "relative-json-pointer": [["3/a", "10#"], ["03", "/a"]],
  regex: [["^a+$"], ["a{2,1}"]],
};

for (const [name, fits] of Object.entries(FORMATS)) {
  test(`format ${name}`, () => {
    const [good, bad] = SAMPLES[name];
    assert.deepEqual([...good, ...bad].filter(fits), good);
  });
}

test("every format refuses a long near miss", () => {
  const texts = ["1", "a.", "a:", "%41", "{a}", "1Y", "é", "@"].flatMap((piece) =>
    ["", "P", "a://", "a@"].map((start) => `${start}${piece.repeat(50_000)}~\\`),
  );
  const fooled = Object.keys(FORMATS).filter((name) => texts.some(FORMATS[name]));
  assert.deepEqual(fooled, []);
});

test("punycode agrees with Node, both ways", () => {
  const random = seeded(7);
  for (let round = 0; round < 500; round++) {
    const label = `å${Array.from({ length: random.below(12) }, () => random.pick([..."az9éжλ中𠀀"])).join("")}`;
    const encoded = domainToASCII(label).slice("xn--".length);
    assert.deepEqual([toPunycode(label), fromPunycode(encoded)], [encoded, label]);
  }
});
