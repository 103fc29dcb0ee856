// The syntax of IP addresses, mailboxes (RFC 5321, 6531), URIs (RFC 3986, 3987) and URI templates (RFC 6570).
import { isHostname, isIdnHostname } from "./format-hostnames.js";
import { splitUri } from "./uri.js";

export function isIpv4(text: string): boolean {
  const parts = text.split(".", 5);
  return parts.length === 4 && parts.every((part) => /^(?:0|[1-9]\d{0,2})$/.test(part) && Number(part) < 256);
}

export function isIpv6(text: string): boolean {
  if (text.length > 45) return false;
  const lastAt = text.lastIndexOf(":") + 1;
  const halves = (isIpv4(text.slice(lastAt)) ? `${text.slice(0, lastAt)}0:0` : text).split("::");
  const groups = halves.flatMap((half) => (half === "" ? [] : half.split(":")));
  const isFull = halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
  return isFull && groups.every((group) => /^[\da-f]{1,4}$/i.test(group));
}

function isMailHost(host: string, isInternational: boolean): boolean {
  const [, v6, address] = /^\[(IPv6:)?(.*)\]$/i.exec(host) ?? [];
  if (address !== undefined) return v6 ? isIpv6(address) : isIpv4(address);
  return isInternational ? isIdnHostname(host.normalize("NFC")) : isHostname(host);
}

export function isEmail(text: string, isInternational: boolean): boolean {
  const at = text.lastIndexOf("@");
  if (at < 1 || at > 64) return false;
  const local = isInternational ? text.slice(0, at).replace(/[^\p{ASCII}\p{Cs}]/gu, "a") : text.slice(0, at);
  const isQuoted = /^"(?:[ !#-[\]-~]|\\[ -~])*"$/.test(local);
  const isDotted = local.split(".").every((atom) => /^[\w!#$%&'*+/=?^`{|}~-]+$/.test(atom));
  return (isQuoted || isDotted) && isMailHost(text.slice(at + 1), isInternational);
}

const BAD_ESCAPE = /%(?![\da-f]{2})/i;
const NAME = /^[\w.~!$&'()*+,;=%-]*$/;
const USER = /^[\w.~!$&'()*+,;=%:-]*$/;
const TAIL = /^[\w.~!$&'()*+,;=%:@/?-]*$/;
/** What an IRI adds to a URI's letters. Its query may also have private-use characters. */
const WIDE = /[^\p{ASCII}\p{Cc}\p{Cs}\p{Co}\p{Noncharacter_Code_Point}\ufff0-\ufffd]/gu;
const PRIVATE = /\p{Co}/gu;

function isAuthority(authority: string): boolean {
  const at = authority.indexOf("@");
  const [whole, literal, name = ""] = /^(?:\[([^\]]*)\]|([^:]*))(?::\d*)?$/.exec(authority.slice(at + 1)) ?? [];
  if (whole === undefined || !USER.test(authority.slice(0, Math.max(at, 0)))) return false;
  if (literal === undefined) return NAME.test(name);
  return isIpv6(literal) || /^v[\da-f]+\.[\w.~!$&'()*+,;=:-]+$/i.test(literal);
}

export function isUri(text: string, allow: { relative?: boolean; international?: boolean }): boolean {
  // An escape is allowed just where a wide character is, and nowhere else.
  const narrow = allow.international ? text.replace(WIDE, "%00") : text;
  const { scheme, authority, path, query = "", fragment = "" } = splitUri(narrow);
  if (scheme === undefined ? !allow.relative : !/^[a-z][a-z\d+.-]*$/i.test(scheme)) return false;
  if (BAD_ESCAPE.test(text) || (authority !== undefined && !isAuthority(authority))) return false;
  return [path, allow.international ? query.replace(PRIVATE, "") : query, fragment].every((part) => TAIL.test(part));
}

function isExpression(expression: string): boolean {
  const variables = expression.replace(/^[+#./;?&=,!@|]/, "").split(",");
  return variables.every((variable) => {
    const name = variable.replace(/(?::[1-9]\d{0,3}|\*)$/, "");
    return name.split(".").every((part) => /^[\w%]+$/.test(part));
  });
}

export function isUriTemplate(text: string): boolean {
  const isLiteral = (piece: string): boolean =>
    /^[!#-;=?-[\]_a-z~]*$/.test(piece.replace(WIDE, "").replace(PRIVATE, ""));
  const pieces = text.split(/\{([^{}]*)\}/);
  return !BAD_ESCAPE.test(text) && pieces.every((piece, index) => (index % 2 ? isExpression(piece) : isLiteral(piece)));
}
