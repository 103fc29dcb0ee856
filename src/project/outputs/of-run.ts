// Finds the outputs that the report of a run shows, and which of them have changed.
//
// The store holds one output for each call, so an earlier one has to come from elsewhere:
// - Under `--live`, and where today's app makes something else of its recorded responses, it is the stored one.
// - With `--base`, it is the recording at the base.
// - For a recording that the baseline has not seen, it is the one in the last commit that changed the baseline.
// - Otherwise it is the recording at HEAD, since `record` may have stored a replayed app's new output.
import { hasSnapshot, isSnapshotFinding } from "../../assertions/snapshot.js";
import type { ShownOutput } from "../../core/attachment.js";
import { memoize, once } from "../../core/basics/memo.js";
import { groupBy } from "../../core/basics/text.js";
import type { DiffEntry } from "../../core/gate/diff.js";
import { type Accepted, caseKeyText, compareCases, keyText, type Result } from "../../core/result.js";
import { baselinePath } from "../../core/store/baseline.js";
import { casePath } from "../../core/store/case-file.js";
import { STORE_FOLDER } from "../../core/store/stored-json.js";
import { isUnevaluable } from "../../core/verdict.js";
import { askGit, filesAt, knownRef } from "../../host/git/git.js";
import type { Base } from "../base/base.js";
import type { Project } from "../open.js";
import { compareOutputs, type EarlierFile, recordedIn, shownOutput, type Trouble } from "./compare.js";
import type { PlayedOutput, PlayedTrial } from "./played.js";

export interface RunFacts {
  diff: readonly DiffEntry[];
  base: Base | undefined;
  isLive: boolean;
  /** Known failures are shown too, and every output is compared with git's. */
  showsAll: boolean;
}

/** Gives the trials that gave a snapshot an output which was not accepted, one for each such output. */
function unacceptedTrials(trials: readonly PlayedTrial[], index: number, accepted: readonly string[]): PlayedTrial[] {
  function idOf({ verdicts }: PlayedTrial): string {
    const verdict = verdicts[index];
    return (verdict && !isUnevaluable(verdict) && verdict.findings?.find(isSnapshotFinding)?.id) || "";
  }
  return [...groupBy(trials, idOf)].flatMap(([id, some]) =>
    id === "" || accepted.includes(id) ? [] : some.slice(0, 1),
  );
}

/** Gives a reader of each case's earlier files. Git is asked once for each commit, and only when a file is read. */
function earlierFiles({ root, ports, accepted }: Project, played: readonly PlayedOutput[], base: Base | undefined) {
  const moved = [...accepted, ...(base?.accepted ?? [])].filter(({ movedFrom }) => movedFrom);
  const formerIds = new Map(moved.map((entry) => [caseKeyText(entry), entry.movedFrom as string]));
  const pathsOf = ({ at }: PlayedOutput): string[] =>
    [at.case, formerIds.get(caseKeyText(at)) ?? []].flat().map((id) => casePath(ports, { ...at, case: id }));
  const allPaths = once(() => [...new Set(played.flatMap(pathsOf))].map((path) => `${STORE_FOLDER}/${path}`));
  const committed = memoize((commit: string) => filesAt(base?.root ?? root, commit, allPaths()));
  const head = once(() => knownRef(root, ["HEAD"]));
  const lastChange = memoize((suite: string) => {
    const file = `${STORE_FOLDER}/${baselinePath(ports, suite)}`;
    return askGit(root, ["--literal-pathspecs", "rev-list", "--max-count=1", "HEAD", "--", file]) || undefined;
  });

  return (each: PlayedOutput) => {
    const paths = pathsOf(each);
    const from = (since: string, read: (path: string) => string | undefined): (() => EarlierFile) =>
      once(() => ({ since, path: paths[0] as string, text: paths.map(read).find((text) => text !== undefined) }));
    const atCommit = (since: string, find: () => string | undefined): (() => EarlierFile) =>
      from(since, (path) => {
        const commit = find();
        return commit === undefined ? undefined : committed(commit).get(`${STORE_FOLDER}/${path}`);
      });
    return {
      stored: from("the recording", (path) => ports.storage.read(path)),
      atBase: base && atCommit(base.ref, () => base.commit),
      atHead: atCommit("HEAD", head),
      atBaseline: atCommit("the baseline's last commit", () => lastChange(each.at.suite)),
    };
  };
}

const byKey = <T extends Accepted | DiffEntry>(items: readonly T[]): Map<string, T> =>
  new Map(items.map((item) => [keyText(item), item]));

export interface RunOutputs {
  shown: ShownOutput[];
  /** What became of each output that is new, by `caseKeyText`. */
  changes: Map<string, NonNullable<Result["outputChange"]>>;
}

export async function outputsOfRun(
  project: Project,
  played: readonly PlayedOutput[],
  { diff, base, isLive, showsAll }: RunFacts,
): Promise<RunOutputs> {
  const { ports } = project;
  const [accepted, acceptedAtBase, changeOf] = [byKey(project.accepted), byKey(base?.accepted ?? []), byKey(diff)];
  const filesOf = earlierFiles(project, played, base);

  function troublesIn({ results, trials }: PlayedOutput): Trouble[] {
    return results.flatMap((result, index) => {
      const key = keyText(result);
      const change = changeOf.get(key);
      if (result.status === "pass" && hasSnapshot(result)) {
        const known = (hasSnapshot(change) ? accepted : acceptedAtBase).get(key)?.findings;
        const unaccepted = known || hasSnapshot(change) ? unacceptedTrials(trials, index, known ?? []) : [];
        if (unaccepted.length > 0) return [{ index, trials: unaccepted }];
      }
      const isWorse = change?.change === "regressed" || change?.change === "flipped";
      const isNews = result.status !== "pass" && (showsAll || base !== undefined || change?.change !== "known");
      const failed = trials.find(({ verdicts }) => verdicts[index]?.status !== "pass");
      return isWorse || isNews ? [{ index, trials: failed ? [failed] : trials.slice(0, 1) }] : [];
    });
  }

  /** Says whether the output has a recording that the baseline has not seen. A judge's new answer alone is none. */
  function isRedone({ results }: PlayedOutput): boolean {
    const pairs = results.flatMap((result) => {
      const [was, is] = [accepted.get(keyText(result))?.recorded, result.recorded];
      return was === undefined || is === undefined ? [] : [{ was, is }];
    });
    // More or fewer trials leave the earlier ones as they were.
    return pairs.length > 0 && pairs.every(({ was, is }) => !was.startsWith(is) && !is.startsWith(was));
  }

  const found: RunOutputs = { shown: [], changes: new Map() };
  for (const each of played) {
    const { stored, atBase, atHead, atBaseline } = filesOf(each);
    const troubles = troublesIn(each);
    const isNewSnapshot = each.results.some((result) => {
      const change = changeOf.get(keyText(result));
      return hasSnapshot(change) && change?.from !== undefined;
    });
    const [isNew, isAltered] = [isRedone(each), each.trials.some((trial) => trial.isAltered)];
    const mayBeRewritten = troubles.length > 0 && (isNewSnapshot || each.trials.some((trial) => trial.isReplayed));

    function whereToLook(): (() => EarlierFile)[] {
      if (isLive) return [stored];
      const ofReplay = isAltered ? [stored] : [];
      if (atBase) return [atBase, ...ofReplay];
      if (isNew || isNewSnapshot) return [atBaseline, ...ofReplay, atHead];
      return [...ofReplay, ...(showsAll || mayBeRewritten ? [atHead] : []), ...(mayBeRewritten ? [atBaseline] : [])];
    }

    /** Says whether git has only today's recordings, or none. */
    function lacksEarlier(files: readonly (() => EarlierFile)[]): boolean {
      const digests = (file: EarlierFile): string =>
        each.trials.map(({ slot }) => recordedIn(ports, file, slot)?.digest ?? "").join("");
      const today = digests(stored());
      return today !== "" && files.every((read) => ["", today].includes(digests(read())));
    }

    const files = whereToLook();
    const isAsStored = (read: () => EarlierFile): boolean => [undefined, stored().text].includes(read().text);
    if (troubles.length === 0 && !(isLive || isNew || isAltered) && files.every(isAsStored)) continue;
    const comparison = await compareOutputs(ports, each, files);
    const hasNoEarlier = isNewSnapshot && comparison.since === undefined;
    const isUnknown = !comparison.isChanged && (hasNoEarlier || (isNew && !isLive && lacksEarlier(files)));
    if (comparison.isChanged || isUnknown) found.changes.set(caseKeyText(each.at), isUnknown ? "unknown" : "changed");
    if (comparison.isChanged || troubles.length > 0)
      found.shown.push(shownOutput(each, isUnknown ? await compareOutputs(ports, each, []) : comparison, troubles));
  }
  found.shown.sort(compareCases);
  return found;
}
