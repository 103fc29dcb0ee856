import { CallError } from "../../core/basics/errors.js";
import { type Tag, tagsIn } from "../xml.js";
import { type CoverageReport, lineCoverage, tally } from "./coverage.js";

function malformed(problem: string): never {
  throw new CallError(`the Cobertura report ${problem}`, "malformed");
}

interface Counts {
  hits: Map<number, number>;
  branches: Map<string, [covered: number, total: number]>;
  methods: number[];
}

/** A file can be several classes, and a line stands under its method and again under its class. Each counts once. */
function addLine({ hits, branches, methods }: Counts, tag: Tag, method: string | undefined): number {
  const [line, times] = ["number", "hits"].map((name) => Number(tag.attribute(name) || Number.NaN)) as [number, number];
  if (Number.isNaN(line + times)) malformed("has a line with no number or no hits");
  hits.set(line, Math.max(hits.get(line) ?? 0, times));
  const [, covered, total] = /\((\d+)\/(\d+)\)/.exec(tag.attribute("condition-coverage") ?? "") ?? [];
  // coverlet, known by its capital, gives a lambda's branches apart from those of the method around it on that line.
  const isByMethod = tag.attribute("branch") === "True";
  const isRepeat = isByMethod && method === undefined && methods.length > 0;
  const key = isByMethod ? `${line} ${method}` : `${line}`;
  if (total !== undefined && !isRepeat && Number(covered) >= (branches.get(key)?.[0] ?? 0))
    branches.set(key, [Number(covered), Number(total)]);
  return times;
}

/** The coverage of each file in Cobertura XML, and the folders from which its paths start. */
export function readCobertura(text: string): { files: CoverageReport; sources: string[] } {
  if (!/<\/coverage>\s*$/.test(text.slice(-200))) malformed("is cut short, or is other XML");
  const counted = new Map<string, Counts>();
  const sources: string[] = [];
  let file: Counts | undefined;
  let owner: string | undefined;
  let method: string | undefined;
  for (const tag of tagsIn(text)) {
    const { name, closes, isEmpty } = tag;
    if (name === "method")
      method = closes || isEmpty ? undefined : `${owner} ${tag.attribute("name")} ${tag.attribute("signature")}`;
    if (closes) continue;
    if (name === "source") sources.push(tag.content());
    else if (name === "class") {
      const path = tag.attribute("filename") ?? malformed("has a class with no filename");
      file = counted.get(path) ?? { hits: new Map(), branches: new Map(), methods: [] };
      counted.set(path, file);
      owner = tag.attribute("name");
    } else if (name === "method") file?.methods.push(0);
    else if (name === "line" && file) {
      const times = addLine(file, tag, method);
      if (method !== undefined) file.methods.push((file.methods.pop() ?? 0) + times);
    }
  }
  const files = [...counted].map(([path, { hits, branches, methods }]) => {
    const sum = (side: 0 | 1): number => [...branches.values()].reduce((total, pair) => total + pair[side], 0);
    const coverage = { ...lineCoverage(hits), branches: { covered: sum(0), total: sum(1) }, functions: tally(methods) };
    return [path, { coverage, starts: [...hits.keys()].map((line) => ({ line })) }] as const;
  });
  return { files: new Map(files), sources };
}
