// Seeded generators for property tests.

/** Gives whole numbers below a bound, from a linear congruential generator's high bits. */
export function seeded(seed) {
  let state = seed >>> 0;
  const below = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

const PIECES = [
  "a",
  "Z",
  "9",
  "10",
  " ",
  "\n",
  "\r\n",
  "\t",
  '"',
  "\\",
  ",",
  ":",
  "é",
  "😀",
  "\u2028",
  "$lines",
  "__proto__",
  "{",
  "]",
];

export const randomText = (random, pieces = PIECES) =>
  Array.from({ length: random.below(5) }, () => random.pick(pieces)).join("");

export function randomJson(random, text = () => randomText(random), depth = 3) {
  const several = (make) => Array.from({ length: random.below(4) }, make);
  const inner = () => randomJson(random, text, depth - 1);
  const makers = [
    text,
    text,
    () => random.pick([null, true, false]),
    () => random.pick([0, -1, 0.1, 1e21, 1e-7, random.below(1e6)]),
    () => several(inner),
    () => Object.fromEntries(several(() => [text(), inner()])),
  ];
  return random.pick(depth > 0 ? makers : makers.slice(0, 4))();
}
