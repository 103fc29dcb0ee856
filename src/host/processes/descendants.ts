// An agent starts its shells in sessions of their own, where a signal to its process group does not reach them.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { reachable } from "../../core/basics/reachable.js";

type Row = readonly [pid: number, parent: number];

function rowOf(pid: string): Row[] {
  try {
    // The program's name stands in brackets before the state and the parent, and may hold anything.
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    return [[Number(pid), Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2])]];
  } catch {
    return [];
  }
}

/** A small container has no `ps`, and macOS no `/proc`. */
function processTable(): Row[] {
  if (existsSync("/proc/self/stat"))
    return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? rowOf(name) : []));
  const listing = spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid="], { encoding: "utf8" }).stdout ?? "";
  return Array.from(listing.matchAll(/(\d+) +(\d+)/g), ([, pid, parent]) => [Number(pid), Number(parent)]);
}

/** A running process, and all that descend from it. */
export function familyOf(pid: number): number[] {
  const table = processTable();
  return [...reachable([pid], (member) => table.flatMap(([child, parent]) => (parent === member ? child : [])))];
}
