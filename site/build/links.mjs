import { posix } from "node:path";
import { SiteError } from "./site-error.mjs";

export const isOutside = (address) => /^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(address);

/** Where a file of the repository is in the site. */
export const pageOf = (file) => (file === "README.md" ? "index.html" : file.replace(/^(docs\/.*)\.md$/, "$1.html"));

export const linkTo = (from, to) => posix.relative(posix.join("/", from, ".."), posix.join("/", to));

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The file and the anchor that a relative address in `from` names. */
export function targetOf(from, address) {
  const [, path, anchor = ""] = /^([^?#]*)[^#]*(?:#(.*))?$/s.exec(address);
  return { file: path ? posix.join(from, "..", decoded(path)) : from, anchor: decoded(anchor) };
}

/** Throws with every link of these pages that leads nowhere. `files` maps each path of the site to its content. */
export function checkLinks(pages, files) {
  const problems = pages.flatMap(({ path, source = path }) =>
    [...files.get(path).matchAll(/<\w+ [^>]*?\b(href|src)="([^"]*)"/g)].flatMap(([, attribute, address]) => {
      const problem = (text) => `${source}: ${address} ${text}`;
      if (isOutside(address)) return attribute === "src" ? problem("would be an outside request.") : [];
      if (address.startsWith("/")) return problem("must be relative.");
      const { file, anchor } = targetOf(path, address);
      if (!files.has(file)) return problem("leads to no file.");
      const lacksAnchor = anchor && file.endsWith(".html") && !files.get(file).includes(` id="${anchor}"`);
      return lacksAnchor ? problem("leads to no heading.") : [];
    }),
  );
  if (problems.length > 0) throw new SiteError([...new Set(problems)].join("\n"));
}
