// The outline of an eval's Markdown: its front matter, title, sections and fences, each with its line.
import { stopAt } from "../decode.js";

export interface Fence {
  language: string;
  text: string;
  /** Of the opening marks. */
  line: number;
}

export interface Section {
  title: string;
  line: number;
  fences: Fence[];
  /** As written, less the lines that are quoted with `>`. */
  lines: string[];
  /** The lines outside fences, quoted ones too. */
  prose: { text: string; line: number }[];
}

export interface Outline {
  front: Fence | undefined;
  title: string | undefined;
  summary: string | undefined;
  /** The first is what stands before any `##`, and has no title. */
  sections: Section[];
}

function marksOf(line: string): { indent: number; marks: string; language: string } | undefined {
  const [, indent = "", marks, language = ""] = /^( *)(`{3,}|~{3,})[ \t]*([^\s`]*)[^`]*$/.exec(line) ?? [];
  return marks === undefined ? undefined : { indent: indent.length, marks, language: language.toLowerCase() };
}

/** A prompt often shows code, so an inner fence that names its language does not end the outer one. */
function endOfFence(lines: readonly string[], start: number): number {
  const opening = marksOf(lines[start] as string) as NonNullable<ReturnType<typeof marksOf>>;
  let depth = 1;
  for (let at = start + 1; at < lines.length; at++) {
    const inner = marksOf(lines[at] as string);
    // Further in, it is part of a YAML block of text.
    if (!inner?.marks.startsWith(opening.marks) || inner.indent > opening.indent + 1) continue;
    depth += inner.language === "" ? -1 : 1;
    if (depth === 0) return at;
  }
  return stopAt(start + 1, `this fence is never closed. End it with a line of ${opening.marks}.`);
}

function frontMatterOf(lines: readonly string[]): { front?: Fence; next: number } {
  const isRule = (line: string): boolean => line.trimEnd() === "---";
  const start = lines.findIndex((line) => line.trim() !== "");
  if (!isRule(lines[start] ?? "")) return { next: 0 };
  const end = lines.findIndex((line, at) => at > start && isRule(line));
  if (end < 0) stopAt(start + 1, "the front matter is never closed. End it with a line of ---.");
  return { front: { language: "yaml", text: lines.slice(start + 1, end).join("\n"), line: start + 1 }, next: end + 1 };
}

export function outlineOf(markdown: string): Outline {
  const lines = markdown.split(/\r\n?|\n/);
  const { front, next } = frontMatterOf(lines);
  let section: Section = { title: "", line: next + 1, fences: [], lines: [], prose: [] };
  const outline: Outline = { front, title: undefined, summary: undefined, sections: [section] };
  for (let at = next; at < lines.length; at++) {
    const line = lines[at] as string;
    const [, hashes, heading = ""] = /^(#{1,2})[ \t]+(.*)$/.exec(line) ?? [];
    const opening = marksOf(line);
    if (!opening && hashes !== "##") section.prose.push({ text: line, line: at + 1 });
    if (opening) {
      const end = endOfFence(lines, at);
      section.fences.push({ language: opening.language, text: lines.slice(at + 1, end).join("\n"), line: at + 1 });
      section.lines = section.lines.concat(lines.slice(at, end + 1));
      at = end;
    } else if (hashes === "##") {
      section = { title: heading.trim(), line: at + 1, fences: [], lines: [], prose: [] };
      outline.sections.push(section);
    } else if (hashes === "#" && outline.title === undefined) outline.title = heading.trim();
    else if (!line.trimStart().startsWith(">")) section.lines.push(line);
    else if (outline.sections.length === 1) outline.summary ??= line.trim().slice(1).trim();
  }
  return outline;
}
