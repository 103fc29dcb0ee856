export function regexOf(source: string, flags: string): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

/** Without the `u` flag, `\p{L}`, `\Z`, `[[:alpha:]]` and `a{,3}` compile, and stand for their own letters. */
const MISREAD = /\\(?![bBcdDfknrsStvwWx]|u(?!\{))[A-Za-z]|\{,\d+\}|\[:[a-z]+:\]/;

/** A schema's pattern. Unicode mode refuses `\_` and `[\w-.]`, which are common and have one meaning. */
export function patternOf(source: string): RegExp | undefined {
  return regexOf(source, "u") ?? (MISREAD.test(source.replaceAll("\\\\", "_")) ? undefined : regexOf(source, ""));
}
