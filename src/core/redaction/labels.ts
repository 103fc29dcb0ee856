// Builds detectors for values that are recognised by the name before them, in any of the usual notations.

import type { Detector } from "./spans.js";

/** What joins a name to its value in JSON, YAML, code, Markdown, XML, a table's row or a list of names and values. */
export const ASSIGNS = String.raw`(?:["'\x60*\]]{0,3}[ \t]{0,20}(?:: ?(?:str|string) =|=>|:=|={1,3}|[:：>]|(?<= )\|)\*{0,2}|["']?,?\s{1,20}["']?value["']?[:=])[ \t]{0,20}`;

/** What joins a name to its value in a sentence, as in "password for the portal is" and "number was changed to". */
export const IS = String.raw`(?: (?:for|of|on) [^\n:=]{1,40}?)?(?:(?: has been| was)?(?: set| reset| changed)? to| is(?: now)?| was| will be| ist| lautet| est| es| é|:):?\s{1,8}`;

/** The marks that may open a value. */
export const OPENS = String.raw`["'\x60*“]{0,3}`;

/** Finds a value after one of the names, in text and under a JSON key. `names` and `value` are patterns in any case. */
export function labelled(type: string, names: string, value: string, accepts = (_found: string) => true): Detector {
  const [key, whole] = [new RegExp(`(?:${names})s?$`, "i"), new RegExp(`^(?:${value})$`, "i")];
  return {
    type,
    since: 2,
    pattern: new RegExp(`(?:${names})(?:${ASSIGNS}|${IS}|,? #? ?|#|は|(?<=[^!-~\\s]))${OPENS}(?<hide>${value})`, "gi"),
    cue: new RegExp(names, "i"),
    accepts,
    member: (name, given) => key.test(name) && whole.test(given) && accepts(given),
  };
}
