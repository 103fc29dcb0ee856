// Damages the tool calls that an output alone does not show: those in the app's recorded requests, and those that `parse`
// drops.
import type { Output } from "../../assertions/output/output.js";
import { callsOfLoop } from "../../assertions/trajectory/calls-made.js";
import type { Json } from "../../core/basics/json.js";
import { type Damage, DROPPED_CALL, EXTRA_CALL, STRAY_TOOL } from "./output-damages.js";

/** Gives the evidence with one call more and with one less, and nothing where there is no such call. */
export function loopDamages(evidence: Output): (Omit<Damage, "output"> & { evidence: Output })[] {
  if (!evidence.loop && evidence.unparsed() === evidence.json()?.value) return [];
  const { loop = { requests: 1, toolCalls: [] } } = evidence;
  const { calls } = callsOfLoop(evidence, loop);
  const withCalls = (toolCalls: { name: string; args: Json | undefined }[]): Output => ({
    ...evidence,
    loop: { ...loop, toolCalls },
    isLoopComplete: true,
  });
  if (calls.length === 0) return [];
  return [
    { ...EXTRA_CALL, evidence: withCalls([...calls, { name: STRAY_TOOL, args: {} }]) },
    { ...DROPPED_CALL, evidence: withCalls(calls.slice(0, -1)) },
  ];
}
