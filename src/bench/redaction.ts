// Measures redaction: how many secrets it hides, how often it changes real text, and how its time grows.
import { createRedactor, MARKER } from "../core/redaction/redact.js";
import { readJsonLines } from "../e2e/support/shared-data.js";
import { leakSamples } from "./support/redaction-samples.js";

const redactor = createRedactor(() => []);

/** A secret counts as hidden only if no four characters of it in a row are left. */
function isHidden(sample: string): boolean {
  const [before = "", secret = "", after = ""] = sample.split(/[«»]/);
  const left = redactor.text(before + secret + after).replace(MARKER, "\0");
  const pieces = Array.from({ length: Math.max(1, secret.length - 3) }, (_, at) => secret.slice(at, at + 4));
  return pieces.every((piece) => !left.includes(piece) || before.includes(piece) || after.includes(piece));
}

function measureLeaks(): void {
  const samples = leakSamples();
  const missed = samples.filter((sample) => !isHidden(sample));
  console.log(`Hidden: ${samples.length - missed.length} of ${samples.length}`);
  for (const sample of missed) console.log(`  left: ${JSON.stringify(sample)}`);
}

/** The rules were tuned on the even lines and tasks. Each tool call is one text, as JSON. */
function realTexts(parity: number): string[] {
  const rows = (...path: string[]) =>
    readJsonLines(...path).filter((row, line) => (row.task_id ?? line) % 2 === parity);
  const answers = ["claude-3-haiku-20240307", "gpt-4o-2024-08-06"].flatMap((model) =>
    rows("ifeval-model-swap", `${model}.jsonl`).map(({ response }) => response),
  );
  const ifeval = rows("ifeval", "input_response_data_gpt4_20231107_145030.jsonl").flatMap(({ prompt, response }) => [
    prompt,
    response,
  ]);
  const tau = rows("tau-bench-airline", "gpt-4o-trials.jsonl")
    .flatMap((row) => Object.values(row).flat())
    .flatMap((part) => (typeof part === "object" ? JSON.stringify(part) : typeof part === "string" ? part : []));
  return [...new Set([...ifeval, ...answers, ...tau])];
}

/** Lists what is hidden, since only a reader can say whether it is harmless. */
function measureChanges(): void {
  const texts = realTexts(1);
  const changed = texts.filter((text) => redactor.text(text) !== text);
  console.log(`\nChanged: ${changed.length} of ${texts.length} distinct texts that the rules were not tuned on`);
  for (const text of changed)
    console.log(`  ${[...new Set(redactor.hiddenIn(text).map((found) => found.join(" ")))].join("; ")}`);
}

/** Pieces that, repeated, start a match again and again and never end one, or make one endless match. */
const HOSTILE = [
  ..."a|aB3|1|1 |1-|+1 |a.|a@|a@b.|%40|\\|\u00a0| |\n|://a:|://a:@|sk-|secret_|secret_aaaaaaaaaaaaaaaaaaaa.|eyJaaaaaaaaa.|DE89 ".split(
    "|",
  ),
  ...'password|password=|password: a.|password is |password for |token=a1,|"token":"|Cookie: a=|cookie:a=b;|curl |curl -u |mysql '.split(
    "|",
  ),
  ...'Authorization: |sid=|_KEY=|phone |phone 1|ssn: 1 |passport |auth=("|[redacted:key]|a@b.cc '.split("|"),
  `-----BEGIN ${"PRIVATE"} KEY-----`,
];

function measureTime(): void {
  const prose = realTexts(0).join("\n");
  const rows = [prose, ...HOSTILE].map((piece) => {
    const [, small = 0, large = 0] = [0.05, 0.25, 2].map((megabytes) => {
      const text = piece.repeat(Math.ceil((megabytes * 1e6) / piece.length)).slice(0, megabytes * 1e6);
      const start = process.cpuUsage();
      redactor.text(text);
      return process.cpuUsage(start).user / 1000;
    });
    return { name: piece === prose ? "real text" : JSON.stringify(piece), small, large };
  });
  console.log("\n| Repeated | 0.25 MB | 2 MB | Ratio |\n|---|---|---|---|");
  for (const { name, small, large } of rows)
    console.log(`| ${name} | ${small.toFixed(0)} ms | ${large.toFixed(0)} ms | ${(large / small).toFixed(1)} |`);
}

const PARTS = { leaks: measureLeaks, changes: measureChanges, time: measureTime };
for (const [name, measure] of Object.entries(PARTS)) if ((process.argv[2] ?? name) === name) measure();
