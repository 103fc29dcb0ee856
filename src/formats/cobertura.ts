import { CallError } from "../core/errors.js";
import { type CoverageReport, lineCoverage, tally } from "./coverage.js";

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const TAG = /<(\/?)([\w:-]+)((?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*)\s*(\/?)>([^<]*)/g;

const decode = (text: string): string =>
  text.replace(/&(?:#(x[\da-f]{1,5}|\d{1,6})|(amp|lt|gt|quot|apos));/gi, (whole, code?: string, name = "") =>
    code ? String.fromCodePoint(Number(code.replace(/^x/i, "0x"))) : (ENTITIES[name] ?? whole),
  );

function attribute(attributes: string, name: string): string | undefined {
  const found = new RegExp(`\\s${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)')`).exec(attributes);
  return found ? decode(found[1] ?? found[2] ?? "") : undefined;
}

function malformed(problem: string): never {
  throw new CallError(`the Cobertura report ${problem}`, "malformed");
}

interface Counts {
  hits: Map<number, number>;
  branches: Map<number, [covered: number, total: number]>;
  methods: number[];
}

/** A file can be several classes, and a line stands under its method and again under its class. Each counts once. */
function addLine({ hits, branches }: Counts, attributes: string): number {
  const [line, times] = ["number", "hits"].map((name) => Number(attribute(attributes, name) || Number.NaN)) as [
    number,
    number,
  ];
  if (Number.isNaN(line + times)) malformed("has a line with no number or no hits");
  hits.set(line, Math.max(hits.get(line) ?? 0, times));
  const [, covered, total] = /\((\d+)\/(\d+)\)/.exec(attribute(attributes, "condition-coverage") ?? "") ?? [];
  if (total !== undefined && Number(covered) >= (branches.get(line)?.[0] ?? 0))
    branches.set(line, [Number(covered), Number(total)]);
  return times;
}

/** The coverage of each file in Cobertura XML, and the folders from which its paths start. */
export function readCobertura(text: string): { files: CoverageReport; sources: string[] } {
  if (!/<\/coverage>\s*$/.test(text.slice(-200))) malformed("is cut short, or is other XML");
  const counted = new Map<string, Counts>();
  const sources: string[] = [];
  let file: Counts | undefined;
  let isInMethod = false;
  for (const [, closes, name, attributes = "", isEmpty, content = ""] of text.matchAll(TAG)) {
    if (name === "method") isInMethod = !closes && !isEmpty;
    if (closes) continue;
    if (name === "source") sources.push(decode(content.trim()));
    else if (name === "class") {
      const path = attribute(attributes, "filename") ?? malformed("has a class with no filename");
      file = counted.get(path) ?? { hits: new Map(), branches: new Map(), methods: [] };
      counted.set(path, file);
    } else if (name === "method") file?.methods.push(0);
    else if (name === "line" && file) {
      const times = addLine(file, attributes);
      if (isInMethod) file.methods.push((file.methods.pop() ?? 0) + times);
    }
  }
  const files = [...counted].map(([path, { hits, branches, methods }]) => {
    const sum = (side: 0 | 1): number => [...branches.values()].reduce((total, pair) => total + pair[side], 0);
    const coverage = { ...lineCoverage(hits), branches: { covered: sum(0), total: sum(1) }, functions: tally(methods) };
    return [path, { coverage, starts: [...hits.keys()].map((line) => ({ line })) }] as const;
  });
  return { files: new Map(files), sources };
}
