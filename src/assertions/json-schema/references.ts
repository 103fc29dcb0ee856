// Finds what a reference names: in its own document, the main schema, `schemas`, or an official metaschema.
import { isInputError } from "../../core/basics/errors.js";
import { isRecord, type Json, ownValue } from "../../core/basics/json.js";
import { nearest } from "../../core/basics/text.js";
import { reject } from "../../core/basics/validate.js";
import { stepInto } from "../json-path.js";
import { type Dialect, declaredDialect, officialDialect } from "./dialect.js";
import { type Located, locate, type Resource, readDocument } from "./document.js";
import { resolveUri } from "./uri.js";

export interface References {
  root: Located;
  /** What the reference under `keyword` names, before any dynamic anchor has its say. */
  follow(from: Located, keyword: string): { target: Located; fragment: string };
}

function decoded(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

function didYouMean(word: string, known: readonly string[]): string {
  const match = nearest(word, known);
  return match ? `Did you mean "${match}"?` : "Correct the reference, or add the schema.";
}

/** A pointer may lead through keys that are no keywords, as OpenAPI's `#/components/schemas/Pet` does. */
function walk(start: Located, pointer: string, refuse: (why: string) => never): Located {
  let outer = start;
  let place = start.place;
  let value: Json = start.schema;
  for (const token of pointer.split("/").slice(1)) {
    const key = token.replaceAll("~1", "/").replaceAll("~0", "~");
    const members = (typeof value === "object" && value !== null ? value : {}) as Record<string, Json>;
    const next = ownValue(members, key);
    if (next === undefined) refuse(`${place} has no "${key}". ${didYouMean(key, Object.keys(members))}`);
    place = stepInto(place, Array.isArray(value) ? Number(key) : key);
    value = next;
    outer = start.document.schemas.get(place) ?? outer;
  }
  return locate(value, place, outer);
}

export function readReferences(schema: Json, fallback: Dialect, schemas: Readonly<Record<string, Json>>): References {
  const given = Object.entries(schemas).map(([key, body]) => {
    const { uri } = resolveUri(key);
    const id = isRecord(body) && typeof body.$id === "string" ? resolveUri(body.$id, uri).uri : uri;
    return { uri, id, body, place: stepInto("options.schemas", key), root: undefined as Located | undefined };
  });
  const entryAt = (uri: string) => given.find((each) => each.uri === uri) ?? given.find(({ id }) => id === uri);
  const dialectFor = (declared: string, where: string) => declaredDialect(declared, where, (uri) => entryAt(uri)?.body);
  const root = readDocument(schema, { uri: "", place: "schema", dialect: fallback, dialectFor });
  const officials = new Map<string, Resource>();

  // Read on demand, so that one shared map may hold documents that this schema has no use for.
  function resourceIn(entry: (typeof given)[number], uri: string): Resource | undefined {
    entry.root ??= readDocument(entry.body, { uri: entry.uri, place: entry.place, dialect: root.dialect, dialectFor });
    return entry.root.document.resources.get(uri);
  }

  function official(uri: string): Resource | undefined {
    const dialect = officialDialect(uri);
    if (dialect && !officials.has(uri)) {
      const stub = readDocument({}, { uri, place: uri, dialect, dialectFor });
      stub.isOfficial = true;
      if (dialect.draft === "2020-12") stub.resource.anchors.set("meta", stub);
      if (dialect.draft !== "7") stub.resource.dynamicAnchors.set(dialect.draft === "2020-12" ? "meta" : "", stub);
      officials.set(uri, stub.resource);
    }
    return officials.get(uri);
  }

  function embedded(uri: string): Resource | undefined {
    for (const entry of given) {
      try {
        const resource = resourceIn(entry, uri);
        if (resource) return resource;
      } catch (error) {
        if (!isInputError(error)) throw error;
      }
    }
    return undefined;
  }

  function find(uri: string, from: Located): Resource | undefined {
    const near = from.document.resources.get(uri) ?? root.document.resources.get(uri);
    if (near) return near;
    const entry = entryAt(uri);
    return entry ? resourceIn(entry, uri) : (official(uri) ?? embedded(uri));
  }

  function follow(from: Located, keyword: string): { target: Located; fragment: string } {
    const reference = from.active[keyword] as string;
    const refuse: (why: string) => never = (why) =>
      reject(`${from.place}.${keyword}`, `"${reference}" leads nowhere: ${why}`);
    const { uri, fragment: written } = resolveUri(reference, from.resource.uri);
    const fragment = decoded(written);
    const register = `Give "${uri}" in the option "schemas".`;
    const { anchors } = find(uri, from) ?? refuse(`nothing is fetched. ${register}`);
    const top = anchors.get("") as Located;
    if (!fragment.startsWith("/")) {
      const target =
        anchors.get(fragment) ?? refuse(`no anchor has that name. ${didYouMean(fragment, [...anchors.keys()])}`);
      return { target, fragment };
    }
    if (top.isOfficial) refuse(`only the whole metaschema is built in. ${register}`);
    return { target: walk(top, fragment, refuse), fragment };
  }

  return { root, follow };
}
