import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildAssets } from "./assets.mjs";
import { docPage, searchIndex } from "./docs.mjs";
import { landingPage } from "./landing.mjs";
import { layout } from "./layout.mjs";
import { checkLinks } from "./links.mjs";
import { playgroundPage } from "./playground.mjs";
import { sampleReport, sampleReportPage } from "./sample-report.mjs";
import { readSources } from "./sources.mjs";

/** The content of each path of the site. `made` holds the files that do not come from Markdown. */
export function assemble(root, made) {
  const { readme, docs, linked } = readSources(root);
  const pages = [landingPage(readme), ...docs.map(docPage), playgroundPage, sampleReportPage];
  const files = new Map([...linked, ...made, ["assets/search-index.js", searchIndex(docs)]]);
  for (const page of pages) files.set(page.path, layout(page, docs[0].path));
  checkLinks(pages, files);
  return files;
}

/** A build that fails leaves the last one in place. */
export async function buildSite(root, folder) {
  const files = assemble(root, [...(await buildAssets()), ["report.html", sampleReport(root)]]);
  rmSync(folder, { recursive: true, force: true });
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return files.size;
}
