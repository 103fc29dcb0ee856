// `record --pick`: two lists to choose from, first of variants and then of cases.
import { InputError } from "../../core/basics/errors.js";
import { count } from "../../core/basics/text.js";
import { type Plan, variantsOf } from "../../core/plan.js";
import { cut, cutName, type Screen, windowAt } from "./screen.js";

export const QUIT = "\u001b";

export interface Terminal {
  /** What was typed since it was last asked. */
  key(): Promise<string>;
  show(frame: (screen: Screen) => string[]): void;
}

interface List {
  noun: string;
  labels: readonly string[];
  ticked: Set<number>;
  filter: string;
  /** Among the labels that match. */
  cursor: number;
}

const ESCAPED_KEY = new RegExp(`${QUIT}(?:\\[[\\d;]*.|O.|.)?|.`, "gsu");

const MOVES: Record<string, number> = {
  ...{ "[A": -1, OA: -1, "[B": 1, OB: 1, "[5~": -10, "[6~": 10 },
  ...{ "[H": -1e9, OH: -1e9, "[1~": -1e9, "[F": 1e9, OF: 1e9, "[4~": 1e9 },
};

const matching = ({ labels, filter }: List): number[] =>
  labels.flatMap((label, at) => (label.toLowerCase().includes(filter.toLowerCase()) ? [at] : []));

function press(list: List, key: string): void {
  const shown = matching(list);
  const toggled = key === "\u0001" ? shown : key === " " ? shown.slice(list.cursor, list.cursor + 1) : [];
  const isOn = toggled.every((at) => list.ticked.has(at));
  for (const at of toggled) list.ticked[isOn ? "delete" : "add"](at);
  if (key.startsWith(QUIT)) {
    list.cursor = Math.max(0, Math.min(shown.length - 1, list.cursor + (MOVES[key.slice(1)] ?? 0)));
  } else if (key === "\u007f" || key === "\b") {
    Object.assign(list, { filter: [...list.filter].slice(0, -1).join(""), cursor: 0 });
  } else if (key !== " " && !/\p{Cc}/u.test(key)) {
    Object.assign(list, { filter: list.filter + key, cursor: 0 });
  }
}

const HELP = [
  "↑↓ move · Space tick · Ctrl-A all · type to filter · Enter go on · Esc cancel",
  "Space tick · ^A all · Enter · Esc",
];

function frameOf(list: List, { columns, rows, paint }: Screen): string[] {
  const { noun, labels, ticked, filter, cursor } = list;
  const shown = matching(list);
  const size = Math.max(1, rows - 2);
  const first = windowAt(cursor, size, shown.length);
  const lines = shown.slice(first, first + size).map((at, offset) => {
    const isHere = first + offset === cursor;
    const line = `${isHere ? ">" : " "} [${ticked.has(at) ? "x" : " "}] ${cutName(labels[at] as string, Math.max(2, columns - 6))}`;
    return isHere ? paint("bold", line) : line;
  });
  if (rows < 3) return lines;
  const title = `Pick ${noun}s: ${ticked.size} of ${labels.length}${filter && `; "${filter}" has ${count(shown.length, "match", "matches")}`}`;
  const help = HELP.find(({ length }) => length <= columns) ?? cut(HELP.at(-1) as string, columns);
  return [paint("bold", cut(title, columns)), ...lines, paint("dim", help)];
}

/** With nothing ticked, Enter takes the line that the cursor is on. */
async function choose<T>(
  terminal: Terminal,
  noun: string,
  items: readonly T[],
  label: (item: T) => string,
): Promise<T[]> {
  if (items.length < 2) return [...items];
  const list: List = { noun, labels: items.map(label), ticked: new Set(), filter: "", cursor: 0 };
  for (;;) {
    terminal.show((screen) => frameOf(list, screen));
    const typed = await terminal.key();
    if (typed === QUIT) throw new InputError("--pick was cancelled, so nothing was recorded.");
    // Only an Enter that comes by itself counts. One in pasted text would start paid calls unseen.
    if (typed === "\r" || typed === "\n") {
      const taken = list.ticked.size > 0 ? list.ticked : new Set([matching(list)[list.cursor]]);
      const chosen = items.filter((_, at) => taken.has(at));
      if (chosen.length > 0) return chosen;
    }
    for (const key of typed.match(ESCAPED_KEY) ?? []) press(list, key);
  }
}

export async function pickFrom(plans: readonly Plan[], terminal: Terminal): Promise<Plan[]> {
  const groups = plans.flatMap((plan) => [...new Set(plan.cases.flatMap(variantsOf))].map((name) => ({ plan, name })));
  const noun = groups.some(({ name }) => name !== undefined) ? "variant" : "suite";
  const chosen = await choose(terminal, noun, groups, ({ plan, name }) =>
    name === undefined ? plan.name : `${plan.name} › ${name}`,
  );
  const offered = plans.flatMap((plan) => {
    const names = new Set(chosen.flatMap((group) => (group.plan === plan ? [group.name] : [])));
    return plan.cases
      .map((planned) => ({ ...planned, variants: planned.variants?.filter((name) => names.has(name)) }))
      .flatMap((planned) => (variantsOf(planned).some((name) => names.has(name)) ? [{ plan, planned }] : []));
  });
  const hasSeveral = offered.some(({ plan }) => plan !== offered[0]?.plan);
  const cases = await choose(terminal, "case", offered, ({ plan, planned }) =>
    hasSeveral ? `${plan.name} › ${planned.id}` : planned.id,
  );
  return plans
    .map((plan) => ({ ...plan, cases: cases.flatMap((each) => (each.plan === plan ? [each.planned] : [])) }))
    .filter((plan) => plan.cases.length > 0);
}
