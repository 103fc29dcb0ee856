const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(.*))/gm;

/** The variables of a `.env` file. Lines that assign nothing are passed over. */
export function readDotenv(text: string): Record<string, string> {
  const variables = Array.from(text.matchAll(ASSIGNMENT), ([, name, double, single, bare = ""]) => {
    const unescaped = double?.replace(/\\([n"\\])/g, (_, letter: string) => (letter === "n" ? "\n" : letter));
    return [name, unescaped ?? single ?? bare.replace(/(?:^|\s)#.*/, "").trim()];
  });
  return Object.fromEntries(variables);
}
