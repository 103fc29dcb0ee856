// The operating system's walls around a worker, where it has some.
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { CallError, isCallError } from "../../core/basics/errors.js";
import { writeWithFolders } from "../../host/disk.js";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import { runProcess } from "../../host/processes/process.js";
import type { Engine } from "./engine.js";

export const ISOLATIONS = ["bubblewrap", "unshare", "none"] as const;
export type IsolationName = (typeof ISOLATIONS)[number];

export interface Isolation {
  by: IsolationName;
  /** What the operating system does not keep the tests from. */
  notIsolated: string[];
}

export const isolationOf = (by: IsolationName): Isolation => ({
  by,
  notIsolated: [...(by === "none" ? ["files", "network", "processes"] : []), "kernel", "disk space"],
});

export const isolationNotice = (by: IsolationName): string =>
  by === "none"
    ? "generated tests ran without the operating system's isolation of files, network and processes. On Linux: sudo apt install bubblewrap"
    : `generated tests ran under ${by}. Not isolated: ${isolationOf(by).notIsolated.join(", ")}`;

/** All that generated code finds in its environment. */
export const ENVIRONMENT = {
  PATH: "/usr/sbin:/usr/bin:/sbin:/bin",
  LANG: "C.UTF-8",
  TZ: "UTC",
  PYTHONHASHSEED: "0",
  PYTHONUTF8: "1",
};

const SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/nix/store"];
const DEVICES = ["/dev/null", "/dev/urandom"];

/** Builds a root of read-only mounts, and enters it as a user with no right to change them. */
const ENTER = `set -e
root=$1 work=$2; shift 2
bind() {
  if [ -d "$1" ]; then mkdir -p "$root$1"; else mkdir -p "$root\${1%/*}"; touch "$root$1"; fi
  mount --rbind "$1" "$root$1"
}
mount -t tmpfs tmpfs "$root"
for path in "$work" ${DEVICES.join(" ")}; do bind "$path"; done
while [ "$1" != -- ]; do bind "$1"; mount -o remount,bind,ro "$root$1"; shift; done; shift
mount -o remount,bind,ro "$root"
exec unshare --user --root="$root" --wd="$work" "$@"`;

function readable({ program, prefix }: Engine): string[] {
  const paths = [...SYSTEM, join(prefix, "lib"), join(prefix, "lib64"), program].filter((path) => existsSync(path));
  return [...new Set(paths)].filter((path) => !paths.some((other) => path.startsWith(`${other}/`)));
}

const onPath = (name: string): string =>
  (process.env.PATH ?? "")
    .split(":")
    .map((folder) => join(folder, name))
    .find((path) => path.startsWith("/") && existsSync(path)) ?? name;

/** How to start the engine's program with `args`, in a new folder inside `scratch`. */
export function isolated(
  by: IsolationName,
  engine: Engine,
  args: readonly string[],
  scratch: string,
): { program: string; args: string[]; cwd: string } {
  const [cwd, root] = [join(scratch, "work"), join(scratch, "root")];
  for (const folder of [cwd, root]) mkdirSync(folder);
  for (const [path, text] of Object.entries(engine.files ?? {})) writeWithFolders(join(cwd, path), text);
  if (by === "none") return { program: engine.program, args: [...args], cwd };
  const twice = (flag: string, paths: readonly string[]): string[] => paths.flatMap((path) => [flag, path, path]);
  const walls =
    by === "bubblewrap"
      ? [
          ..."--unshare-all --die-with-parent --as-pid-1 --cap-drop ALL".split(" "),
          ...twice("--ro-bind", readable(engine)),
          ...twice("--dev-bind", DEVICES),
          ...["--bind", cwd, cwd, "--remount-ro", "/", "--chdir", cwd],
        ]
      : [
          ..."--map-root-user --mount --net --ipc --pid --fork --kill-child /bin/sh -c".split(" "),
          ...[ENTER, "sh", root, cwd, ...readable(engine)],
        ];
  // With no /proc, a program that has its libraries beside it, as conda's have, must be told where it lies.
  const start = ["env", `LD_ORIGIN_PATH=${dirname(engine.program)}`, engine.program, ...args];
  return { program: onPath(by === "bubblewrap" ? "bwrap" : by), args: [...walls, "--", ...start], cwd };
}

async function works(by: IsolationName, engine: Engine): Promise<boolean> {
  if (process.platform !== "linux") return false;
  try {
    // With no input, a worker starts and ends.
    const { code } = await withScratchFolder((scratch) =>
      runProcess({ name: by, ...isolated(by, engine, engine.args, scratch), env: ENVIRONMENT, seconds: 60 }),
    );
    return code === 0;
  } catch (error) {
    if (isCallError(error)) return false;
    throw error;
  }
}

const NO_ISOLATION =
  "generated tests were not run, because this system cannot isolate them. That needs Linux with user namespaces, and bubblewrap or unshare. " +
  'To run them unisolated, as in a container that holds nothing else, give --isolation none, or isolation: "none" in a suite or a program';

/**
 * Tries each isolation, since containers and some distributions forbid the namespaces even where the program is
 * installed. `none` is used only when it is asked for.
 */
export async function findIsolation(engine: Engine, wanted: IsolationName | undefined): Promise<IsolationName> {
  if (wanted === "none") return wanted;
  for (const by of wanted ? [wanted] : (["bubblewrap", "unshare"] as const)) if (await works(by, engine)) return by;
  if (wanted === undefined) throw new CallError(NO_ISOLATION);
  const install = `sudo apt install ${wanted === "bubblewrap" ? wanted : "util-linux"}`;
  throw new CallError(
    `${wanted} cannot isolate ${engine.name} here. It needs Linux with user namespaces. Run: ${install}`,
  );
}
