// Other people's programs read the reports, with control characters and markup in every name and message.

import assert from "node:assert/strict";
import { execFileSync, execSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { zip } from "../../host/zip.js";
import { formatJunit } from "../../reports/junit.js";
import { formatSarif } from "../../reports/sarif.js";
import { formatXlsx } from "../../reports/sheets/xlsx.js";
import { project } from "../support/project.js";
import { HOSTILE, hostileReport } from "../support/sample-reports.js";
import { dataPath, needsData } from "../support/shared-data.js";

const lacks = (program) => spawnSync(program, ["--version"]).error && `${program} is not installed`;

test("JUnit passes the XSD", { skip: needsData("junit").skip || lacks("xmllint") }, () => {
  const validate = (input) =>
    spawnSync("xmllint", ["--noout", "--schema", dataPath("junit", "junit-10.xsd"), "-"], { input });
  const xml = formatJunit(hostileReport());
  const { status, stderr } = validate(xml);
  assert.equal(status, 0, String(stderr));
  assert.notEqual(validate(xml.replace(" errors=", " errs=")).status, 0);
});

test("SARIF passes its schema", needsData("sarif"), (t) => {
  const p = project(t, {}, { fixture: "validators", linked: false });
  execSync("npm ci --no-audit --no-fund", { cwd: p.root, stdio: "pipe" });
  const require = createRequire(p.path("package.json"));
  const ajv = require("ajv-formats")(new (require("ajv-draft-04"))({ strict: false }));
  const validate = ajv.compile(JSON.parse(readFileSync(dataPath("sarif", "sarif-schema-2.1.0.json"), "utf8")));
  const sarif = formatSarif(hostileReport(), { rootPath: "c# 100%" });
  assert.ok(validate(JSON.parse(sarif)), JSON.stringify(validate.errors));
  assert.equal(JSON.parse(sarif).runs[0].results.length, HOSTILE.length * 3);
  assert.equal(validate(JSON.parse(sarif.replace("c%23%20", "c "))), false);
});

/** What XML cannot hold is spelled out, and LibreOffice has one way to end a line. */
const AS_SHOWN = [
  ["\u0000", "\\u0000"],
  ["\u001b", "\\u001b"],
  ["\uffff", "\\uffff"],
  ["\ud800 ", "\\ud800 "],
  [" \udc00", " \\udc00"],
  ["\r\n", "\n"],
];

test("LibreOffice opens the workbook, and has every cell as it was written", { skip: lacks("soffice") }, (t) => {
  const p = project(t, { "r.xlsx": zip(formatXlsx(hostileReport())) });
  // Commas, double quotes, UTF-8, all text quoted, a file for each sheet.
  const filter = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,true,true,false,false,false,-1";
  const profile = `-env:UserInstallation=${pathToFileURL(p.path("profile"))}`;
  execFileSync("soffice", [profile, "--headless", "--convert-to", filter, "r.xlsx"], { cwd: p.root, stdio: "pipe" });
  const [results, summary, criteria] = ["Results", "Summary", "Criteria"].map((name) => p.read(`r-${name}.csv`));
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  for (const given of HOSTILE) {
    const text = AS_SHOWN.reduce((done, [from, to]) => done.replaceAll(from, to), given);
    const cell = quoted(text);
    const names = `${cell},${cell},"exact"`;
    const row = `${cell},${names},"fail",,,"added",,,"yes","blocking",${cell},${cell},${quoted(`${text}:3  ${text}`)}`;
    assert.ok(results.includes(`\n${row},\n`), JSON.stringify(given));
    assert.ok(summary.includes(`\n"Note",${quoted(`${text}: ${text}`)},`), JSON.stringify(given));
    assert.ok(criteria.includes(`\n${names},0,1,0,1,,\n`), JSON.stringify(given));
  }
});
