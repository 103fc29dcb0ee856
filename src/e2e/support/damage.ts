// Random damage to a sample, for fuzzing.
import { randomJson } from "./random.js";

const PIECES = [
  ..."\n\r\t \"'\\,;:#-?[]{}&*!|>%/0a\0\ufeff\ud83d",
  ...["\n  ", ": ", "- ", "---\n", "...\n", "<<: ", "&a ", "*a ", "!!int ", "\\U", "/*", "id", "sep=", "1e999"],
  ...["(", ")", "<", "=", "`", "${", '"""', "$", "@", ".", "=>", "&#", "</", "{{", "}}", "```", "## ", "__proto__"],
];

export function damage(random, sample) {
  let text = sample;
  for (let edits = 1 + random.below(4); edits > 0; edits--) {
    const [at, from] = [random.below(text.length + 1), random.below(text.length + 1)];
    const inserted = random.pick(["", random.pick(PIECES), random.pick(PIECES), text.slice(from, from + 12)]);
    text = text.slice(0, at) + inserted + text.slice(at + random.pick([0, 0, 0, 1, 1, 5, 40, text.length]));
  }
  return text;
}

const ODD = [undefined, null, "", -1, 1e308, 0.5, [], {}, [null], "constructor", true];

/** Text that is still JSON, or JSON Lines, with some values replaced. */
export function damageJson(random, sample) {
  const isLines = /^\{.*\}\n\{/.test(sample);
  const top = isLines
    ? sample
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
    : [JSON.parse(sample)];
  const places = [];
  const visit = (holder) => {
    for (const [key, value] of Object.entries(holder)) {
      places.push([holder, key]);
      if (typeof value === "object" && value !== null) visit(value);
    }
  };
  visit(top);
  for (let edits = 1 + random.below(3); edits > 0; edits--) {
    const [holder, key] = random.pick(places);
    const asText = typeof holder[key] === "string" ? damage(random, holder[key]) : randomJson(random);
    holder[key] = random.below(2) === 0 ? structuredClone(random.pick(ODD)) : asText;
  }
  return top.map((value) => JSON.stringify(value ?? null)).join("\n");
}
