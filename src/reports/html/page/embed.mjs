// Writes the script and the styles into ../assets.ts. As text, they reach the page as they are under any bundler or
// coverage tool, which a function's toString() does not.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const read = (name) => readFileSync(new URL(name, import.meta.url), "utf8").replaceAll("\r\n", "\n");
const literal = (text) => `\`${text.replace(/[\\`]|\$\{/g, "\\$&")}\``;

export function assets() {
  const script = read("script.js")
    .replace(/\/\*\*.*?\*\/ ?|^ *\/\/.*/gm, "")
    .replace(/\s*\n\s*/g, "\n");
  const style = ["frame", "results", "panels", "ranking", "metrics", "phone"]
    .map((name) => read(`${name}.css`))
    .join("")
    .replace(/\/\*.*?\*\//g, "")
    .replace(/\s*([{};])\s*/g, "$1")
    .replace(/([:,])\s+/g, "$1")
    .replace(/;?\}/g, "}\n");
  return `// Generated from page/ by: node src/reports/html/page/embed.mjs
export const SCRIPT: string = ${literal(script)};
export const STYLE: string = ${literal(style)};
`;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(new URL("../assets.ts", import.meta.url), assets());
