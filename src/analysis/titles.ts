// What the title of a test, or a comment in it, says about its intent. The rules of all languages use these readings
// to leave alone what the author did on purpose.

/** Matches a title or a comment which says that something does not happen. */
export const DENIES = /\b(?:no|not|nothing|never|without|cannot)\b|n['’]t\b|\b(?:does|do|wo)nt\b/i;

/** Matches a title for which a sleep is the point. */
export const ABOUT_TIME =
  /\btim(?:e|ed|ers?|ing)\b|times? ?out|timestamp|expir|\bttl|delay|debounc|throttl|slow|interval|\bhang|\bidle|\bage\b/i;

/** Matches a title for which a sleep gives something the time not to happen. */
export const HOLDS_BACK =
  /\b(?:only|once|still|ignor|prevent|stop|cancel|abort|disabl|keep|remain|stay|skip|paus|block)/i;

/** Matches a comment which says that either outcome of an attempt is fine. */
export const TOLERATES =
  /\b(?:acceptable|either|is (?:fine|ok|okay)|(?:may|might) (?:or|not|throw|fail|reject|succeed))\b/i;

const ABOUT_ORDER = /\b(?:again|twice|second|still|subsequent|after|next|reset|repeat)\w*/gi;

/** Whether the later of two tests with the same code says that it is meant to run again. */
export const isRerun = (title: string, earlier: string): boolean =>
  !!title.match(ABOUT_ORDER)?.some((word) => !earlier.includes(word));

/** Turns `test_addsUp_twice` into `test adds Up twice`, so that the patterns above can match its words. */
export const asWords = (name: string): string => name.replace(/_+|(?<=[a-z\d])(?=[A-Z])/g, " ").trim();
