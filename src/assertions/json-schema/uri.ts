// RFC 3986 references. `URL` will not do: it cannot resolve against a URN or no base, and it repairs what it reads.

export interface UriParts {
  scheme: string | undefined;
  authority: string | undefined;
  path: string;
  query: string | undefined;
  fragment: string | undefined;
}

function cut(text: string, mark: string): [string, string | undefined] {
  const at = text.indexOf(mark);
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + 1)];
}

/** Splits any text. Whether the parts are well formed is for the caller to ask. */
export function splitUri(text: string): UriParts {
  const [located, fragment] = cut(text, "#");
  const [rest, query] = cut(located, "?");
  const [head = "", scheme, authority] = /^(?:([^:/]*):)?(?:\/\/([^/]*))?/.exec(rest) ?? [];
  return { scheme, authority, path: rest.slice(head.length), query, fragment };
}

function withoutDots(path: string): string {
  const segments = path.split("/");
  const floor = path.startsWith("/") ? 1 : 0;
  const kept: string[] = [];
  for (const [index, segment] of segments.entries()) {
    if (segment === ".." && kept.length > floor) kept.pop();
    if (segment !== "." && segment !== "..") kept.push(segment);
    else if (index === segments.length - 1) kept.push("");
  }
  return kept.join("/");
}

function merge(base: UriParts, reference: UriParts): UriParts {
  if (reference.scheme !== undefined) return reference;
  if (reference.authority !== undefined) return { ...reference, scheme: base.scheme };
  if (reference.path === "") return { ...base, query: reference.query ?? base.query };
  const folder = base.path.slice(0, base.path.lastIndexOf("/") + 1) || (base.authority === undefined ? "" : "/");
  const path = reference.path.startsWith("/") ? reference.path : folder + reference.path;
  return { ...base, path, query: reference.query };
}

/** The document that a reference names, and the fragment as written. A schema with no `$id` has the base "". */
export function resolveUri(reference: string, base = ""): { uri: string; fragment: string } {
  const parts = splitUri(reference);
  const { scheme, authority, path, query } = merge(splitUri(base), parts);
  const origin =
    (scheme === undefined ? "" : `${scheme.toLowerCase()}:`) + (authority === undefined ? "" : `//${authority}`);
  return { uri: origin + withoutDots(path) + (query === undefined ? "" : `?${query}`), fragment: parts.fragment ?? "" };
}
