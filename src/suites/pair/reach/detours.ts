// A mutant can send a test into code that the test does not execute otherwise, such as an error handler. That is a
// detour, and the mutant's result then depends on that code too. This file tells the mutation tool what to watch, and
// reads the detours from what the tool saw.

import { resolve } from "node:path";
import { TOP_LEVEL } from "../../../analysis/outline.js";
import { memoize } from "../../../core/basics/memo.js";
import { groupBy } from "../../../core/basics/text.js";
import type { TriedMutant, WatchedCode } from "../../../tools/function-tools.js";
import { ANYWHERE, bareName, type Detour, type Places } from "./dependencies.js";
import type { RanTest } from "./reach-call.js";
import type { ReachSetup } from "./setup.js";

export interface Watch {
  watched: WatchedCode[];
  /** Gives the detour that a mutant took under one of the tests that executed it, if it took any. */
  detourOf(mutant: TriedMutant, test: RanTest): Detour | undefined;
}

type Place = readonly [path: string, name: string];

function placesOf(places: readonly Place[]): Places {
  const byPath = groupBy(places, ([path]) => path);
  return Object.fromEntries(
    [...byPath].map(([path, some]) => [path, [...new Set(some.map(([, name]) => name))].sort()]),
  );
}

export function joinDetours(detours: readonly Detour[]): Detour {
  if (detours.includes(ANYWHERE)) return ANYWHERE;
  const entries = (detours as Places[]).flatMap((places) => Object.entries(places));
  return placesOf(entries.flatMap(([path, names]) => names.map((name): Place => [path, name])));
}

const executes = ({ executed, measured, whole }: RanTest, [path, name]: Place): boolean =>
  measured.has(path) ? name === TOP_LEVEL || executed.get(path)?.has(name) === true : whole.includes(path);

/** Watches the functions that these tests load, and the files that only a mutant could make them load. */
export function watchFor({ root, read }: ReachSetup, tests: readonly RanTest[]): Watch {
  const onDemand = new Set(
    tests.flatMap((test) => test.mayLoad().filter((path) => !executes(test, [path, TOP_LEVEL]))),
  );
  const loaded = [...new Set(tests.map(({ measured }) => measured))].flatMap((paths) => [...paths]);
  const entries = [...new Set([...loaded, ...onDemand])].flatMap((path) => {
    const [{ outline, rangeOf }, file] = [read(path), resolve(root, path)];
    const functions = (outline?.functions ?? []).map(({ name, span, body, isExpression }) => ({
      place: [path, name] as Place,
      code: { file, function: { range: rangeOf(span), body: rangeOf(body), isExpression } },
    }));
    // A file that has only types never loads.
    const mayLoad = onDemand.has(path) && outline !== undefined && outline.topLevel.tokens.length > 0;
    return mayLoad ? [{ place: [path, TOP_LEVEL] as Place, code: { file } }, ...functions] : functions;
  });
  const byFile = new Map(tests.map((test) => [resolve(root, test.path), test]));

  const functionsIn = memoize((path) => groupBy(read(path).outline?.functions ?? [], ({ name }) => name));
  const functionsAt = ([path, name]: Place) => functionsIn(path).get(name) ?? [];
  const unprobed = entries.map(({ place }) => place).filter((place) => functionsAt(place)[0]?.mayThrowOnEntry);

  /** No probe sees a call that throws in its parameters, so such a function counts wherever running code names it. */
  function mayHaveThrown(running: readonly Place[]): Place[] {
    const names = new Set(running.flatMap(functionsAt).flatMap(({ mentions }) => mentions.map(bareName)));
    return unprobed.filter(([, name]) => name.split(/[.#]/).some((part) => part === "default" || names.has(part)));
  }
  const thrownUnder = memoize(({ executed }: RanTest) =>
    mayHaveThrown([...executed].flatMap(([path, units]) => [...units.keys()].map((name): Place => [path, name]))),
  );

  return {
    watched: entries.map(({ code }) => code),
    detourOf({ entered, status, together = [] }, test) {
      const file = resolve(root, test.path);
      const indexes = entered?.[file];
      if (!indexes) return ANYWHERE;
      const running = together.includes(file) ? together.flatMap((each) => byFile.get(each) ?? []) : [test];
      const seen = [...new Set(indexes)].flatMap((index) => entries.slice(index, index + 1).map(({ place }) => place));
      const aside = seen.filter((place) => !executes(test, place));
      const unseen = status === "Survived" ? [] : [...thrownUnder(test), ...mayHaveThrown(aside)];
      const places = [...seen, ...unseen]
        .filter((place) => !running.some((each) => executes(each, place)))
        .map(([path, name]): Place => [path, test.measured.has(path) ? name : TOP_LEVEL]);
      return places.length > 0 ? placesOf(places) : undefined;
    },
  };
}
