// Validates a suite's `variants`, which are a list, or axes that expand to a matrix. This file imports nothing from
// Node.
import { canonical, isRecord } from "../core/basics/json.js";
import * as v from "../core/basics/validate.js";

/** A variant as `run` gets it: its name, and whatever other keys the suite gave it. */
export type Variant = { readonly name: string } & Readonly<Record<string, unknown>>;

type Label = string | number | boolean | null;
type Choice = Readonly<Record<string, Label | readonly Label[]>>;

/**
 * A matrix of variants. Every key but `supports` and `exclude` is an axis: a list of values, or an object that gives
 * long values short names.
 */
export interface VariantAxes {
  /** Limits a model to some values of an axis. With an empty list, that model goes without the axis. */
  supports?: Readonly<Record<string, Choice>>;
  /** Combinations to leave out. */
  exclude?: readonly Choice[];
  [axis: string]: readonly unknown[] | Readonly<Record<string, unknown>> | undefined;
}

export type Variants = readonly (string | Readonly<Record<string, unknown>>)[] | VariantAxes;

const MOST_VARIANTS = 1000;

const isLabel = (value: unknown): boolean => value === null || ["string", "number", "boolean"].includes(typeof value);

function variantName(value: unknown, where: string): string {
  const name = isLabel(value) ? String(value) : "";
  if (/^[^\]\p{Cc}]{1,100}$/u.test(name)) return name;
  return v.reject(where, 'cannot name a variant. Give it a name of one short line, with no "]".');
}

const listedVariant = v.withSchema({ anyOf: [v.text, v.record] }, (value, where): Variant => {
  if (!isRecord(value)) return { name: variantName(v.text(value, where), where) };
  const name =
    value.name ??
    Object.values(value)
      .map((each) => variantName(each, where))
      .join("/");
  return { ...value, name: variantName(name, where) };
});

/** An axis maps each label, which goes into the names of variants, to its value. */
type Axis = Map<string, unknown>;

const axisValidator = v.withSchema({ type: ["array", "object"] }, (value, where): Axis => {
  const entries = Array.isArray(value) ? value.map((each) => [each, each]) : Object.entries(v.record(value, where));
  if (entries.length === 0) v.reject(where, "is an empty axis, which would leave no variant. Give at least one value.");
  const axis = new Map(entries.map(([label, each], index) => [variantName(label, `${where}[${index}]`), each]));
  return axis.size === entries.length ? axis : v.reject(where, "has a value twice.");
});

/** Validates an entry of `supports` or `exclude`, which maps some axes to some of their labels. */
function choiceValidator(axes: Record<string, Axis>): v.Validator<Map<string, string[]>> {
  return (value, where) =>
    new Map(
      Object.entries(v.record(value, where)).map(([name, labels]) => {
        const known = v.oneOf([...(axes[v.oneOf(Object.keys(axes))(name, `${where}: an axis`)] as Axis).keys()]);
        return [name, [labels].flat().map((label) => known(String(label), `${where}.${name}`))];
      }),
    );
}

function expandMatrix(value: unknown, where: string): Variant[] {
  const { supports, exclude, ...rest } = v.record(value, where);
  const axes = v.mapOf(axisValidator)(rest, where);
  if (Object.keys(axes).length === 0) v.reject(where, 'has no axis. Write it like { "model": ["a", "b"] }.');
  if (axes.name) v.reject(`${where}.name`, "cannot be an axis, since each variant has a name of its own.");
  const limits = v.optional(v.mapOf(choiceValidator(axes)))(supports, `${where}.supports`) ?? {};
  for (const model of Object.keys(limits))
    v.oneOf([...(axes.model?.keys() ?? [])])(model, `${where}.supports: a model`);
  const excluded = v.optional(v.someOf(choiceValidator(axes)))(exclude, `${where}.exclude`) ?? [];

  const rows = [...(axes.model?.keys() ?? [undefined])].flatMap((model) => {
    let some: Record<string, string>[] = [{}];
    for (const [name, axis] of Object.entries(axes)) {
      const own = model !== undefined && Object.hasOwn(limits, model) ? limits[model]?.get(name) : undefined;
      const labels = name === "model" ? [model as string] : (own ?? [...axis.keys()]);
      if (labels.length > 0) some = some.flatMap((row) => labels.map((label) => ({ ...row, [name]: label })));
      if (some.length > MOST_VARIANTS) v.reject(where, `makes more than ${MOST_VARIANTS} variants.`);
    }
    return some;
  });
  const fits = (row: Record<string, string>, choice: Map<string, string[]>): boolean =>
    [...choice].every(([name, labels]) => labels.includes(row[name] as string));
  const idle = excluded.findIndex((choice) => !rows.some((row) => fits(row, choice)));
  if (idle >= 0) v.reject(`${where}.exclude[${idle}]`, "matches no combination.");
  const kept = rows.filter((row) => !excluded.some((choice) => fits(row, choice)));
  if (kept.length === 0) v.reject(`${where}.exclude`, "leaves no variant.");
  return kept.map((row) => ({
    ...Object.fromEntries(Object.entries(row).map(([name, label]) => [name, axes[name]?.get(label)])),
    name: Object.values(row).join("/"),
  }));
}

const matrix = v.withSchema(v.mapOf(axisValidator).schema, expandMatrix);

export const variantsValidator = v.refine(v.either(isRecord, matrix, v.someOf(listedVariant)), (variants, where) => {
  const names = new Set<string>();
  for (const { name } of variants) {
    if (names.has(name)) v.reject(where, `has two variants named ${canonical(name)}. Give each its own name.`);
    names.add(name);
  }
  return variants;
});
