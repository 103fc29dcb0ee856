// Small functions for ordering, counting and wording text.

/** Orders by UTF-16 code unit, which is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${n} ${n === 1 ? noun : plural}`;
}

/** Rounds down, so that nothing short of everything reads as 100%. */
export function percent(fraction: number): string {
  return `${Math.floor(fraction * 1000 + 1e-7) / 10}%`;
}

/** Cuts text to `max` code points. Redact it first, because half a secret no longer looks like one. */
export function shorten(text: string, max: number): string {
  if (text.length <= max) return text;
  const points = Array.from(text.slice(0, max * 2 + 2));
  return points.length <= max ? text : `${points.slice(0, max - 1).join("")}…`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function listSome(items: readonly string[], most = 5): string {
  const rest = items.length - most;
  return rest > 0 ? `${items.slice(0, most).join(", ")} and ${rest} more` : items.join(", ");
}

/** Lists choices, as in "a, b or c". */
export function listChoices(items: readonly string[]): string {
  return items.join(", ").replace(/, (?!.*, )/, " or ");
}

export function normalizeLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** Quotes an argument, if need be, so that it can be pasted into a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\w./@:=+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Gives the Levenshtein distance: the fewest insertions, deletions and replacements that turn `a` into `b`. */
export function editDistance<T>(a: ArrayLike<T>, b: ArrayLike<T>): number {
  const row = Uint32Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 1; i <= a.length; i++) {
    let diagonal = i - 1;
    let left = i;
    for (let j = 1; j <= b.length; j++) {
      const above = row[j] as number;
      left = Math.min(above + 1, left + 1, diagonal + (a[i - 1] === b[j - 1] ? 0 : 1));
      diagonal = above;
      row[j] = left;
    }
    row[0] = i;
  }
  return row[b.length] as number;
}

/** Gives the known word of which `word` is most likely a typo, if any is close enough. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  const typed = word.slice(0, 80).toLowerCase();
  let best: string | undefined;
  let least = Math.ceil(typed.length / 2) + 1;
  for (const candidate of known) {
    const distance = editDistance(typed, candidate.toLowerCase());
    if (distance < least) [best, least] = [candidate, distance];
  }
  return best;
}

/** Gives the advice that ends a message about an unknown word. */
export function suggest(word: string, known: readonly string[]): string {
  const match = nearest(word, known);
  return match === undefined ? `Use one of: ${known.join(", ")}.` : `Did you mean "${match}"?`;
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
