// The files that an MSBuild project names. Conditions are not weighed, so whatever any build uses is there.
import { tagsIn } from "../xml.js";

export interface Named {
  /** `code` is compiled, and `data` is whatever else may be a file. */
  sort: "project" | "import" | "code" | "data";
  /**
   * A glob from the folder of the file that names it. Where a property decides how it starts, it starts with `**`
   * and may be anywhere.
   */
  path: string;
}

const SORTS: Readonly<Record<string, Named["sort"]>> = {
  ProjectReference: "project",
  Import: "import",
  Compile: "code",
  EmbeddedResource: "data",
  Content: "data",
  None: "data",
  AdditionalFiles: "data",
  Protobuf: "data",
};

/** What it stands for when it is known, with the slash that it may or may not be followed by. */
const OWN_FOLDER = /^\$\(MSBuildThisFileDirectory\)\/?/i;

function globOf(written: string): string {
  const path = written.trim().replaceAll("\\", "/").replace(OWN_FOLDER, "");
  const known = path.replace(/%([\da-f]{2})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
  if (!/[$@%]\(/.test(known)) return known.replace(/^(?=\*\*)/, "./").replace(/\*\*(?=[^/])/, "**/*");
  const rest = known.slice(known.lastIndexOf(")") + 1).replace(/^.*\.\.\//, "/");
  return rest.startsWith("/") ? `**${rest}` : `**/*${rest}`;
}

export function namedIn(text: string): Named[] {
  const named: Named[] = [];
  for (const { name, closes, attribute, content } of tagsIn(text)) {
    if (closes) continue;
    const isPath = name === "RunSettingsFilePath" || name === "HintPath";
    const sort = isPath ? "data" : Object.hasOwn(SORTS, name) && SORTS[name];
    const list = isPath ? content() : attribute(name === "Import" ? "Project" : "Include");
    if (!sort || !list || attribute("Sdk") !== undefined) continue;
    for (const each of list.split(";")) if (each.trim() !== "") named.push({ sort, path: globOf(each) });
  }
  return named;
}
