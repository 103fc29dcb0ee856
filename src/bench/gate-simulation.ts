// Prints the percentages of simulated suites that exit 1, and that exit 1 or 3.
// Usage: npm run bench gate-simulation [SUITES]
import { type Setting, simulate } from "./simulated-suites.js";

const suites = Number(process.argv[2] ?? 2000);
let seed = 1;
function cell(setting: Omit<Setting, "suites" | "seed">): string {
  const { blocked, nonZero } = simulate({ ...setting, suites, seed: seed++ });
  return `${(100 * blocked).toFixed(1)} / ${(100 * nonZero).toFixed(1)}`;
}

console.log("| Cases | Trials | Unchanged | Unchanged, coins | 5 points | 10 points | 20 points |");
console.log("|---|---|---|---|---|---|---|");
for (const cases of [10, 25, 50, 200]) {
  for (const trials of [1, 3, 10]) {
    const steady = [0, 0.05, 0.1, 0.2].map((drop) => cell({ population: "steady", cases, trials, drop }));
    steady.splice(1, 0, cell({ population: "coins", cases, trials, drop: 0 }));
    console.log(`| ${[cases, trials, ...steady].join(" | ")} |`);
  }
}
