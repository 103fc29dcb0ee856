// Splits a text into the words that promptfoo's ROUGE counts. The rules are a dialect of the Penn Treebank's, in which
// punctuation and the ends of contractions are words too.

/** A footnote's raised letter after a quoted sentence does not join the quotation mark that follows it to a word. */
const AFTER_FOOTNOTE = /(?<=[.!?]["'”’]\p{N}*(\p{Lm}))/uy;
/** Two apostrophes open a quotation only before a word, and only if two more close it. */
const PAIRED_APOSTROPHES = /(?<=.)''[\p{L}\p{N}\p{Sc}\p{Ps}](?:(?!``|").)*?''/uy;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  return Object.assign(new RegExp(pattern), { lastIndex: at }).exec(text);
}

function canOpen(text: string, mark: string, at: number): boolean {
  if (mark === "''" && !matchAt(PAIRED_APOSTROPHES, text, at)) return false;
  const before = text[at - 1] ?? " ";
  if (/[ <\p{Ps}]/u.test(before)) return true;
  if (at + mark.length === text.length || ".!?".includes(before)) return false;
  const raised = matchAt(AFTER_FOOTNOTE, text, at)?.[1] ?? "";
  return /\p{P}/u.test(before) || text.endsWith("``", at) || raised !== raised.normalize("NFKC");
}

/** An opening quotation mark and a closing one are different words. */
function withQuotesApart(text: string): string {
  let isOpen = false;
  return text.replace(/"|''|``/g, (mark, at) => {
    isOpen = mark === "``" || (!isOpen && canOpen(text, mark, at));
    return isOpen ? " `` " : " '' ";
  });
}

/** Only the text's last full stop is a word, and not where it ends an abbreviation such as "u.s.". */
const LAST_STOP = /(?<!\.|\b[a-z]\.[a-z])\.(?=[ ')>\]}]*$)/;
const PUNCTUATION = /\.\.\.|--|[!#$%&();<>?@[\]{}]|[,:](?!\p{Nd})/gu;
/** Each of these comes off the end of a word in turn. */
const ENDINGS = [/(?<!')'(?= )/g, /'[dms](?= )/g, /(?:n't|'(?:ll|re|ve))(?= )/g];

const IN_WORD = String.raw`[\p{IDC}\u200c\u200d]`;
/** Each of these is written as one word and counts as two. */
const FUSED = "can|not d|'ye gim|me gon|na got|ta lem|me more|'n wan|na 't|is 't|was".split(" ").map((word) => {
  const end = word === "wan|na" ? "(?= )" : `(?!${IN_WORD})`;
  return new RegExp(`(?<!${IN_WORD})(${word.replace("|", ")(")})${end}`, "giu");
});

export function treebankWords(given: string): string[] {
  const line = given.toLowerCase().replace(/[\s\u0085]+/g, " ");
  let text = `${withQuotesApart(line.trim()).replace(LAST_STOP, " .").replace(PUNCTUATION, " $& ")} `;
  for (const ending of ENDINGS) text = text.replace(ending, " $&");
  for (const word of FUSED) text = text.replace(word, " $1 $2 ");
  return text.split(" ").filter(Boolean);
}
