// Which rows of a table are about which case. Code that is shared by many cases then rests only on the row of the
// case at hand, and a new case changes nothing for the others.
//
// FROZEN: see closure.ts.
import { keyName } from "../profile/scopes.js";
import type { Node } from "../syntax/tree.js";
import { type Module, outwards, type Place, textOf } from "./module.js";

/** The name that a row gives itself: its `id`, its `name`, its key or its first item. */
function labelOf(row: Node | undefined): string | undefined {
  switch (row?.type) {
    case "ObjectExpression": {
      const given = (key: string): string | undefined => {
        const found = row.properties.find((each) => each.type === "Property" && keyName(each) === key);
        return found?.type === "Property" ? textOf(found.value) : undefined;
      };
      return given("id") ?? given("name");
    }
    case "Property":
      return keyName(row);
    case "ArrayExpression":
      return textOf(row.elements[0]);
    case "CallExpression":
    case "NewExpression": {
      const chained = row.callee.type === "MemberExpression" ? labelOf(row.callee.object) : undefined;
      return chained ?? textOf(row.arguments[0]) ?? labelOf(row.arguments[0]);
    }
    default:
      return undefined;
  }
}

const tables = new WeakMap<Node, Map<string | undefined, Node[]>>();

function rowsByLabel(module: Module, table: Node): Map<string | undefined, Node[]> {
  const known = tables.get(table);
  if (known) return known;
  const grouped = new Map<string | undefined, Node[]>();
  const rows = table.type === "ArrayExpression" ? table.elements : "properties" in table ? table.properties : [];
  for (const row of rows as (Node | undefined)[]) {
    // A key that some code asks for by name may matter to any case.
    const label = row?.type === "Property" && module.namedKeys.has(keyName(row)) ? undefined : labelOf(row);
    if (row && !grouped.get(label)?.push(row)) grouped.set(label, [row]);
  }
  tables.set(table, grouped);
  return grouped;
}

/** The rows with one of the labels, and those with none. Nothing where no row has one of the labels. */
export function ownRows({ module, node }: Place, labels: readonly string[]): Node[] | undefined {
  if (node.type !== "ArrayExpression" && node.type !== "ObjectExpression") return undefined;
  const grouped = rowsByLabel(module, node);
  const own = [...new Set(labels)].flatMap((label) => grouped.get(label) ?? []);
  return own.length === 0 ? undefined : [...own, ...(grouped.get(undefined) ?? [])];
}

/** Leaves out the places that lie in another case's row, unless that would leave none. */
export function ownPlaces<P extends Place>(places: readonly P[], labels: readonly string[]): readonly P[] {
  const isOwn = ({ module, node }: Place): boolean =>
    outwards({ module, node }).every((row, index, around) => {
      const table = around[index + 1];
      // In a list of assertions, the first argument of a call is no case's id.
      if (table?.type !== "ArrayExpression" || (index === 0 && !labels.includes(labelOf(row) ?? ""))) return true;
      return ownRows({ module, node: table }, labels)?.includes(row) ?? true;
    });
  const own = places.length > 1 ? places.filter(isOwn) : places;
  return own.length > 0 ? own : places;
}
