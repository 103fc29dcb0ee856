interface Heading {
  title: string;
  level: number;
  /** The line on which it starts, and the first line after it. */
  start: number;
  end: number;
}

const plainTitle = (title: string): string =>
  title
    .replace(/[*_`]/g, "")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/:?(?: #{1,20})?$/, "")
    .trim()
    .toLowerCase();

function headingsOf(lines: readonly string[]): Heading[] {
  const headings: Heading[] = [];
  let fence: string | undefined;
  let isAfterText = false;
  for (const [index, line] of lines.entries()) {
    const marks = /^ {0,3}(`{3,}|~{3,})/.exec(line)?.[1];
    const hashes = /^ {0,3}(#{1,6})(?:\s|$)/.exec(line);
    const underline: string | undefined = isAfterText ? /^ {0,3}(=+|-+)\s*$/.exec(line)?.[1] : undefined;
    isAfterText = false;
    if (fence !== undefined) fence = marks?.startsWith(fence) && line.trim() === marks ? undefined : fence;
    else if (marks) fence = marks;
    else if (hashes) {
      const title = plainTitle(line.slice(hashes[0].length));
      headings.push({ title, level: (hashes[1] as string).length, start: index, end: index + 1 });
    } else if (underline) {
      const title = plainTitle(lines[index - 1] as string);
      headings.push({ title, level: underline.startsWith("=") ? 1 : 2, start: index - 1, end: index + 1 });
    } else isAfterText = /^ {0,3}(?![-*+>] |\d+\. )\S/.test(line);
  }
  return headings;
}

/** The text under each heading with this title, up to the next heading of the same level or a higher one. */
export function sectionsOf(markdown: string, title: string): string[] {
  const lines = markdown.split(/\r\n?|\n/);
  const wanted = plainTitle(title.replace(/^#+ /, ""));
  const sections: string[] = [];
  let open: Heading | undefined;
  for (const heading of [...headingsOf(lines), { title: undefined, level: 0, start: lines.length, end: 0 }]) {
    if (open && heading.level > open.level) continue;
    if (open) sections.push(lines.slice(open.end, heading.start).join("\n"));
    open = heading.title === wanted ? (heading as Heading) : undefined;
  }
  return sections;
}

/** The inside of a Markdown code fence around the whole text. Other text comes back as it is. */
export function unfence(text: string): string {
  const trimmed = text.trim();
  const opening = /^```(?:json[c5]?)?/i.exec(trimmed)?.[0];
  return opening && trimmed.length >= 6 && trimmed.endsWith("```") ? trimmed.slice(opening.length, -3).trim() : text;
}
