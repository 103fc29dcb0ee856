export const XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
/** XML 1.0 has no way to write these, not even as references. */
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Spells out what XML cannot hold, as `\u001b`. */
export const spelledForXml = (text: string): string =>
  text.replace(NOT_XML, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const withEntities = (text: string): string => text.replace(/[&<>"]/g, (char) => ENTITIES[char] as string);

export const xmlText = (text: string): string => spelledForXml(withEntities(text));

/** A parser would turn tabs and line ends into spaces. */
export const xmlAttribute = (text: string): string =>
  /[^ -\ud7ff]|[&<>"]/.test(text) ? xmlText(text).replace(/[\t\n\r]/g, (char) => `&#${char.charCodeAt(0)};`) : text;
