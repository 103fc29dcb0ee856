// Scores HumanEvalPack's own tests, and gives the throughput.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { percent } from "../core/basics/text.js";
import { mean } from "../core/gate/statistics.js";
import { scoreRows } from "../features/score/scorer.js";
import { readJsonLines } from "../formats/json-lines.js";

const folder = process.argv[2] ?? fileURLToPath(new URL("../../../shared/data/humanevalpack", import.meta.url));

console.log(`Node ${process.version}, ${availableParallelism()} cores`);
for (const file of ["python.jsonl", "js.jsonl"]) {
  const tasks = `${folder}/${file}`;
  const rows = readJsonLines(readFileSync(tasks, "utf8")).map(({ value }) => value);
  for (const field of ["test", "example_test"]) {
    const started = performance.now();
    const results = await scoreRows(rows, { tasks, field });
    const seconds = (performance.now() - started) / 1000;
    const scored = results.filter((result) => result.error === undefined);
    const caught = scored.filter(({ bugs }) => bugs.missed.length === 0).length;
    console.log(
      `${file} ${field}: ${scored.length} of ${rows.length} scored, mean ${percent(mean(scored.map(({ score }) => score)))}, ` +
        `five parts ${percent(mean(scored.map(({ partsScore }) => partsScore)))}, ${caught} bugs caught, ${(rows.length / seconds).toFixed(1)} samples a second under ${scored[0]?.isolation.by}`,
    );
  }
}
