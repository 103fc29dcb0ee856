import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readYaml } from "../../formats/yaml/read.js";
import { jsonSchema } from "../../index.js";
import { recordProject, runProject } from "../../node.js";
import { formatHtml } from "../../reports/html/html.js";
import { metricSpecs } from "../../suites/metric-spec.js";
import { gitProject } from "../support/git-project.js";
import { costSuite, meteredProject, metricsOf } from "../support/metric-suites.js";
import { mlflowStandIn } from "../support/mlflow-stand-in.js";
import { project, suiteSource } from "../support/project.js";
import { REPO } from "../support/shared-data.js";
import { resultOf } from "../support/verdicts.js";

const NO_CREDENTIALS = { MLFLOW_TRACKING_USERNAME: "", MLFLOW_TRACKING_PASSWORD: "", MLFLOW_TRACKING_TOKEN: "" };

test("metrics shows the trend, and blocks only with --check", async (t) => {
  const app = meteredProject(t, { unit: "EUR" });
  await app.accept(3, 1);
  app.set(8);
  const { stdout } = await app.expect(0, "metrics");
  assert.match(stdout, /spend +8 EUR +last 1 +maximum 1 +▃▁█ +regressed: pass → fail/);
  assert.match((await app.expect(1, "metrics --check")).stdout, /BLOCKED: 1 regression \(0 pass, 1 fail/);
  assert.match((await app.expect(2, "metrics --strict")).stderr, /--strict needs --check/);
  app.write({ "shop.suite.json": costSuite([1]) });
  assert.match((await app.expect(2, "metrics --check")).stderr, /no suite in . has metrics/);
});

test("--mlflow sends the accepted values, and shows no credential when it fails", async (t) => {
  const [app, server] = [meteredProject(t), await mlflowStandIn(t)];
  await app.accept(3, 1);
  app.set(8);
  await app.expect(1, `metrics --check --mlflow ${server.url} --experiment shop`, NO_CREDENTIALS);
  assert.deepEqual([server.experiments, server.logged()], [["shop"], ["spend 0:3,spend 1:1"]]);
  server.reply = ({ headers: { authorization } }) => ({
    status: 401,
    body: { error_code: authorization, message: authorization },
  });
  const env = { ...NO_CREDENTIALS, MLFLOW_TRACKING_TOKEN: "abc9" };
  const { stdout, stderr } = await app.expect(3, `metrics --mlflow ${server.url}`, env);
  assert.match(stderr, /gave HTTP 401. Check MLFLOW_TRACKING_TOKEN/);
  assert.doesNotMatch(stdout + stderr, /abc9/);
});

test("the HTML report plots the history, this run and the limit", async (t) => {
  const app = meteredProject(t, { tolerance: 1, unit: "<b>" });
  await app.accept(4, 0);
  app.set(2);
  const [figure] = /<figure.*?<\/figure>/.exec(formatHtml(await app.run()));
  assert.match(figure, /^<figure class="fail">.*<strong>2 &lt;b&gt;</);
  assert.match(figure, /<line class="limit"[^>]* y1="76.5".*<polyline points="70.0,12.0 190.0,98.0 310.0,55.0"/);
  app.set(undefined);
  assert.doesNotMatch(formatHtml(await app.run()), /class="today"|NaN"/);
});

test("a test suite's metric is the mean of its pairs' scores", async (t) => {
  const app = project(t, {}, { fixture: "shop" });
  const suite = JSON.parse(app.read("unit.suite.json"));
  app.write({ "unit.suite.json": { ...suite, metrics: { killed: { value: "score", assertion: "mutation-score" } } } });
  const report = await runProject(app.root);
  const scores = report.results.filter(({ assertion }) => assertion === "mutation-score").map(({ score }) => score);
  const mean = scores.reduce((sum, score) => sum + score) / scores.length;
  assert.equal(metricsOf(report)[0].metric.value.toFixed(9), mean.toFixed(9));
  app.write({ "unit.suite.json": { ...suite, metrics: { spend: { value: "cost" } } } });
  await assert.rejects(runProject(app.root), /cannot be "cost" in a test suite/);
});

test("selecting the metrics records their cases, and staleness at the base only warns", async (t) => {
  const app = gitProject(t, {
    "prompt.txt": "a",
    "bot.suite.mjs": suiteSource(`{ name: "bot", run: () => "ok", dependsOn: ["prompt.txt"],
      assertions: [r.contains("ok")], cases: [{ id: "a", input: 1 }], metrics: { rate: { value: "pass-rate" } } }`),
  });
  const alone = { case: ["(metrics)"] };
  await recordProject(app.root, alone);
  assert.equal((await runProject(app.root, { updateBaseline: true })).exitCode, 0);
  app.write({ "prompt.txt": "b" });
  app.commit();
  assert.equal((await runProject(app.root, alone)).exitCode, 3);
  const report = await app.report(0, "--case (metrics) --base main");
  assert.deepEqual([report.exitCode, report.results.map(({ inherited }) => inherited)], [0, [true]]);
});

test("a filter on variants measures and appends for those alone", async (t) => {
  const app = project(t, {
    "bot.suite.mjs":
      suiteSource(`{ name: "bot", run: (_, { variant }) => variant.name, variants: { model: ["a", "bb"] },
      assertions: [r.contains("a")], cases: [{ id: "a", input: 1 }],
      metrics: { size: { value: (text) => text.length, direction: "lower" } } }`),
  });
  await recordProject(app.root);
  await runProject(app.root, { variant: ["bb"], updateBaseline: true });
  assert.match(app.read(".m2aitestkit/history/bot.jsonl"), /^[^\n]*"value":2,"variant":"bb"\}\n$/);
  const report = await runProject(app.root);
  assert.deepEqual(
    metricsOf(report).map(({ metric }) => metric.history),
    [[], [2]],
  );
});

test("the manual's metrics load, and fit the schema for editors", async () => {
  const read = (file) => readFileSync(join(REPO, "docs", file), "utf8");
  const { metrics } = readYaml(/```yaml\n(.*?)```/s.exec(read("metrics.md"))[1]);
  assert.equal(Object.keys(metricSpecs(metrics, "")).length, 4);
  const { status } = await resultOf(jsonSchema(JSON.parse(read("suite.schema.json"))), costSuite([1], metrics));
  assert.equal(status, "pass");
});
