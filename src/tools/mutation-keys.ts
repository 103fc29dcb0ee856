// A suite's `mutation`, as the mutation tools of all languages read it.
import { posix } from "node:path";

export interface MutationKeys {
  stryker?: string | undefined;
  config?: string | false | undefined;
  excludedMutations?: readonly string[] | undefined;
  decorated?: boolean | undefined;
  concurrency?: number | undefined;
  timeout?: number | undefined;
}

/** The default of `timeout`, in seconds. */
export const MUTATION_SECONDS = 3600;

/** Gives the globs of a tool's configuration: the suite's choice, or else the usual name in each of some folders. */
export function configGlobsFor({ config }: MutationKeys, folders: readonly string[], usualName: string): string[] {
  if (config === undefined) return [...new Set(folders)].map((folder) => posix.join(folder, usualName));
  return config === false ? [] : [config];
}
