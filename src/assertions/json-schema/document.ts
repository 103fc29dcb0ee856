// One pass over a schema document: refuses what is malformed, and notes what a reference can name.
import { type Json, type JsonObject, ownValue } from "../../core/basics/json.js";
import { reject } from "../../core/basics/validate.js";
import { stepInto } from "../json-path.js";
import type { Dialect } from "./dialect.js";
import { isSchema, SCHEMA } from "./shapes.js";
import { resolveUri } from "./uri.js";
import { checkKeywords } from "./well-formed.js";

/** The schemas that share a base URI. */
export interface Resource {
  uri: string;
  /** The root is under "". */
  anchors: Map<string, Located>;
  /** `$recursiveAnchor` is under "". */
  dynamicAnchors: Map<string, Located>;
}

export interface Located {
  schema: JsonObject | boolean;
  /** The keywords that take effect. */
  active: JsonObject;
  /** For messages: `schema.properties.total`. */
  place: string;
  dialect: Dialect;
  resource: Resource;
  document: SchemaDocument;
  /** Stands for the official metaschema of `dialect`. */
  isOfficial?: boolean;
}

export interface SchemaDocument {
  resources: Map<string, Resource>;
  /** By place, which no two schemas of a document share. */
  schemas: Map<string, Located>;
  dialectFor(declared: string, where: string): Dialect;
}

type Surroundings = Pick<Located, "dialect" | "resource" | "document">;

const resourceAt = (uri: string): Resource => ({ uri, anchors: new Map(), dynamicAnchors: new Map() });

function activeIn(schema: JsonObject, { draft, keywords }: Dialect): JsonObject {
  if (draft === "7" && schema.$ref !== undefined) return { $ref: schema.$ref };
  return Object.fromEntries(Object.entries(schema).filter(([key]) => keywords.has(key)));
}

function enterResource({ resource, document }: Surroundings, id: Json | undefined, place: string): Resource {
  if (typeof id !== "string") return resource;
  const { uri, fragment } = resolveUri(id, resource.uri);
  const isRoot = resource.anchors.size === 0;
  if (uri === resource.uri && (isRoot || fragment !== "" || id === "" || id === "#")) return resource;
  if (document.resources.has(uri))
    reject(`${place}.$id`, `"${id}" names two schemas. Give each its own, or use "$ref".`);
  const entered = resourceAt(uri);
  // A document also goes by the URI that it was registered under.
  if (isRoot) document.resources.set(resource.uri, entered);
  document.resources.set(uri, entered);
  return entered;
}

function noteAnchors(located: Located): void {
  const { active, resource, place } = located;
  if (resource.anchors.size === 0) {
    resource.anchors.set("", located);
    if (active.$recursiveAnchor === true) resource.dynamicAnchors.set("", located);
  }
  const inId = typeof active.$id === "string" ? resolveUri(active.$id).fragment : undefined;
  for (const name of new Set([inId, active.$anchor, active.$dynamicAnchor])) {
    // Generators write a schema's own pointer as its `$id`, which names nothing new.
    if (typeof name !== "string" || name === "" || name.startsWith("/")) continue;
    if (resource.anchors.has(name)) reject(place, `repeats the anchor "${name}". Give each schema its own.`);
    resource.anchors.set(name, located);
  }
  if (typeof active.$dynamicAnchor === "string") resource.dynamicAnchors.set(active.$dynamicAnchor, located);
}

/** Reads the schema at a place, with all below it. A second call gives the same object. */
export function locate(schema: Json, place: string, outer: Surroundings): Located {
  const { document } = outer;
  const known = document.schemas.get(place);
  if (known) return known;
  if (!isSchema(schema)) reject(place, `must be ${SCHEMA.expected}.`, typeof schema === "string");
  const members = typeof schema === "boolean" ? {} : schema;
  const declared = ownValue(members, "$schema");
  const dialect = typeof declared === "string" ? document.dialectFor(declared, `${place}.$schema`) : outer.dialect;
  checkKeywords(members, dialect, place);
  const active = activeIn(members, dialect);
  const located = { schema, active, place, dialect, document, resource: enterResource(outer, active.$id, place) };
  document.schemas.set(place, located);
  noteAnchors(located);
  for (const [key, value] of Object.entries(members)) {
    const where = stepInto(place, key);
    for (const [step, inner] of dialect.keywords.get(key)?.subschemas?.(value) ?? [])
      locate(inner, step === undefined ? where : stepInto(where, step), located);
  }
  return located;
}

/** Gives the root. `dialect` holds unless the document declares one. */
export function readDocument(
  schema: Json,
  from: { uri: string; place: string; dialect: Dialect; dialectFor: SchemaDocument["dialectFor"] },
): Located {
  const { uri, place, dialect, dialectFor } = from;
  const resource = resourceAt(uri);
  const document = { resources: new Map([[uri, resource]]), schemas: new Map(), dialectFor };
  return locate(schema, place, { dialect, resource, document });
}
