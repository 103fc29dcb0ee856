// Lists the fields of JSON data, and makes copies of it with one field changed.
import { childrenOf, type Step, stepInto } from "../../assertions/json-path.js";
import { isRecord, type Json } from "../../core/basics/json.js";

export interface Field {
  /** The field's path. It has `[*]` for each list, so that it is the same in every item and every case. */
  path: string;
  steps: Step[];
  value: Json;
}

const MOST_FIELDS = 200;

/**
 * Lists each field once, the shallowest first. In a list, the last item stands for all, as checks tend to look at the
 * first.
 */
export function fieldsOf(root: Json): Field[] {
  const fields: Field[] = [{ path: "", steps: [], value: root }];
  for (const { path, steps, value } of fields) {
    const children = childrenOf(value) ?? [];
    for (const [step, child] of Array.isArray(value) ? children.slice(-1) : children) {
      if (fields.length > MOST_FIELDS) break;
      const below = typeof step === "number" ? `${path}[*]` : stepInto(path, step);
      fields.push({ path: below, steps: [...steps, step], value: child });
    }
  }
  return fields.slice(1);
}

/** Gives a copy with another value at a position, or with none. An empty position is the whole value. */
export function replaced(root: Json, [step, ...rest]: readonly Step[], value: Json | undefined): Json {
  if (step === undefined) return value ?? null;
  const children = (childrenOf(root) ?? []).flatMap(([key, child]): [Step, Json][] => {
    if (key !== step) return [[key, child]];
    return rest.length === 0 && value === undefined ? [] : [[key, replaced(child, rest, value)]];
  });
  return isRecord(root) ? Object.fromEntries(children) : children.map(([, child]) => child);
}

/** Gives the position of an object inside a value. It compares by identity. */
export function positionOf(root: Json, wanted: Json): Step[] | undefined {
  if (root === wanted) return [];
  for (const [step, child] of childrenOf(root) ?? []) {
    const below = positionOf(child, wanted);
    if (below) return [step, ...below];
  }
  return undefined;
}
