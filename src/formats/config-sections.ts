// The part of a TOML or INI file that belongs to some tools.

/** An indented line in brackets may be an item of a list, unless it names a tool's table. */
const HEADER = /^(?:\[+|\s+\[+(?=\s*tool\b))([\w\s.:"'-]*)\]+\s*(?:[#;].*)?$/;

/**
 * The lines of each section that is called `NAME`, `tool.NAME` or `tool:NAME`, or lies below one, without blank lines
 * and comments. Recordings hold their hash, so the form must not change.
 */
export function sectionsOf(text: string, names: readonly string[]): string[] {
  const lines = text
    .replace(/^\ufeff/, "")
    .split(/\r\n|[\r\n]/)
    .filter((line) => !/^\s*(?:[#;]|$)/.test(line));
  let section = "";
  return lines.flatMap((line) => {
    section = HEADER.exec(line)?.[1]?.replace(/[\s"']/g, "") ?? section;
    // Dotted keys can set a tool's options from above its table.
    const isAbove = section === "" || section === "tool";
    const isWanted = isAbove || names.includes(section.replace(/^tool[.:]/, "").split(/[.:]/)[0] as string);
    return isWanted ? [line.trimEnd()] : [];
  });
}
