// Joins the chunks that are always loaded together. esbuild makes one for each set of entries that share code, and
// finding and opening a hundred of them takes Node longer than compiling them does.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const CHUNK = /require\("\.\/(chunk-\w+\.cjs)"\)/g;
const FOR_EFFECT = /(?<=;)(?:chunks|(require\("[^"]+"\)))\[\d+\];/g;

/**
 * `packs` maps a new file's name to the entries whose chunks go into it, less those of the packs before it.
 * An entry that is loaded on demand is named without its hash.
 */
export function packChunks(folder, packs) {
  const files = readdirSync(folder).filter((file) => file.endsWith(".cjs"));
  const code = new Map(files.map((file) => [file, readFileSync(`${folder}/${file}`, "utf8")]));
  const places = new Map();
  const members = new Map(Object.keys(packs).map((pack) => [pack, []]));

  // A chunk comes after those that it needs.
  function gather(file, pack) {
    for (const [, chunk] of code.get(file).matchAll(CHUNK)) {
      if (places.has(chunk)) continue;
      gather(chunk, pack);
      places.set(chunk, { pack, index: members.get(pack).push(chunk) - 1 });
    }
  }

  function linked(file, from) {
    const text = code.get(file).replace(CHUNK, (call, chunk) => {
      const { pack, index } = places.get(chunk) ?? {};
      return pack === undefined ? call : `${pack === from ? "chunks" : `require("./${pack}")`}[${index}]`;
    });
    // A chunk that is named only for its effects has had them once its pack is loaded.
    return text.replace(FOR_EFFECT, (statement, pack, at) =>
      pack === undefined || text.indexOf(pack) < at ? "" : statement,
    );
  }

  for (const [pack, entries] of Object.entries(packs)) {
    for (const entry of entries) {
      const found = files.filter((file) => file.replace(/(?:-[A-Z\d]{8})?\.cjs$/, "") === entry);
      if (found.length === 0) throw new Error(`${folder} has no entry "${entry}"`);
      for (const file of found) gather(file, pack);
    }
  }
  for (const [pack, chunks] of members) {
    const blocks = chunks.map((chunk, index) => {
      const body = linked(chunk, pack).replace('"use strict";', "");
      return `(function(){${body.replace("module.exports=", `chunks[${index}]=`)}})();\n`;
    });
    writeFileSync(`${folder}/${pack}`, `"use strict";const chunks=module.exports=[];${blocks.join("")}`);
  }
  for (const file of files) {
    if (places.has(file)) rmSync(`${folder}/${file}`);
    else writeFileSync(`${folder}/${file}`, linked(file));
  }
}
