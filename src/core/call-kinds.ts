// The kinds of call, and the ways in which the engine treats them differently.

interface Traits {
  /**
   * What the call reaches. `app` is the thing under test, and `tool` runs on this machine for free. Calls with the
   * same target share one lane, which limits how many run at once.
   */
  target: "app" | "judge" | "tool";
}

const TRAITS = {
  output: { target: "app" },
  judge: { target: "judge" },
  mutation: { target: "tool" },
  coverage: { target: "tool" },
  agent: { target: "app" },
  // A request that the app makes to a model during an `output` call. It is stored inside that call's recording, so
  // that a case is replaced whole or not at all.
  request: { target: "app" },
} as const satisfies Record<string, Traits>;

export type CallKind = keyof typeof TRAITS;
export type CallTarget = Traits["target"];

export const CALL_KINDS = Object.keys(TRAITS) as readonly CallKind[];

export const targetOf = (kind: CallKind): CallTarget => TRAITS[kind].target;

/** Says whether the call may cost money, so that spending limits count it. */
export const isPaid = (kind: CallKind): boolean => targetOf(kind) !== "tool";

/**
 * Says whether the call runs the thing under test. If such a call fails, its earlier recording may no longer hold.
 * An outage of a judge or a tool says nothing about an earlier recording.
 */
export const reachesApp = (kind: CallKind): boolean => targetOf(kind) === "app";

/** Says whether a call's event is the end of a call that may have cost something. */
export const wasPaidFor = ({ step, kind }: { step: string; kind: CallKind }): boolean =>
  (step === "done" || step === "failed") && isPaid(kind);
