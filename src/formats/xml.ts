// The tags of XML, in order. The formats that are read here need no tree.

export interface Tag {
  name: string;
  closes: boolean;
  isEmpty: boolean;
  attribute(name: string): string | undefined;
  /** The text up to the next tag, trimmed. */
  content(): string;
}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const TAG =
  /<!--[\s\S]*?(?:-->|$)|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<(\/?)([\w:.-]+)((?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*)\s*(\/?)>([^<]*)/g;
const ATTRIBUTE = /([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;

const decode = (text: string): string =>
  text.replace(/&(?:#(x[\da-f]{1,5}|\d{1,6})|(amp|lt|gt|quot|apos));/gi, (whole, code?: string, name = "") =>
    code ? String.fromCodePoint(Number(code.replace(/^x/i, "0x"))) : (ENTITIES[name] ?? whole),
  );

export function* tagsIn(text: string): Generator<Tag> {
  for (const [, closes, name, attributes = "", isEmpty, content = ""] of text.matchAll(TAG)) {
    if (name === undefined) continue;
    yield {
      name,
      closes: closes !== "",
      isEmpty: isEmpty !== "",
      attribute(wanted) {
        for (const [, key, double, single] of attributes.matchAll(ATTRIBUTE))
          if (key === wanted) return decode(double ?? single ?? "");
        return undefined;
      },
      content: () => decode(content.trim()),
    };
  }
}
