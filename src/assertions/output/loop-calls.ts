// Joins the tool calls in an app's recorded requests with those in its output. An output may repeat some or all of the
// loop's calls, as a provider's last response does, and may list calls that the app parsed from text by itself.
import { isRecord, type Json } from "../../core/basics/json.js";
import { lossesIn } from "../../formats/responses/lost-calls.js";
import { hidesCalls, readToolCalls, type ToolCall } from "../../formats/responses/tool-calls.js";
import { differences } from "./equals.js";
import type { Loop, Output } from "./output.js";

export interface CallsMade {
  calls: ToolCall[];
  /** The model tried a call that could not be read, or the output has calls in a shape that is not known. */
  hasLostCall: boolean;
  /** This call may lack some of its arguments. */
  cut: ToolCall | undefined;
}

const includes = (whole: Json | undefined, part: Json | undefined): boolean =>
  part === undefined || differences(whole, part, { subset: true }).next().done === true;

/** An SDK may add default arguments or drop unknown ones, so the same call can have more of them on one side. */
const LIKENESSES = [
  (a: ToolCall, b: ToolCall) => includes(a.args, b.args) && includes(b.args, a.args),
  (a: ToolCall, b: ToolCall) => includes(a.args, b.args) || includes(b.args, a.args),
];

/** A call that only the output has goes before the next one that both have, or else at the end. */
function merge(requested: readonly ToolCall[], listed: readonly ToolCall[]): ToolCall[] {
  const twins = new Map<ToolCall, ToolCall>();
  const free = new Set(requested);
  for (const isLike of LIKENESSES) {
    for (const own of listed.filter((each) => !twins.has(each))) {
      const twin = [...free].find((call) => call.name === own.name && isLike(call, own));
      if (twin && free.delete(twin)) twins.set(own, twin);
    }
  }
  const replacements = new Map<ToolCall, ToolCall[]>();
  let pending: ToolCall[] = [];
  for (const own of listed) {
    const twin = twins.get(own);
    if (!twin) pending.push(own);
    else {
      // Arguments that the model garbled stay unreadable, whatever the app has made of them.
      const fuller = twin.args === undefined || includes(twin.args, own.args) ? twin : own;
      replacements.set(twin, [...pending, fuller]);
      pending = [];
    }
  }
  return [...requested.flatMap((call) => replacements.get(call) ?? call), ...pending];
}

export function callsOfLoop(output: Output, { toolCalls, hasLostCall, unparsed }: Loop): CallsMade {
  let calls = toolCalls.map(({ name, args }): ToolCall => ({ name, args, item: {} }));
  const sources = [...new Set([unparsed(), output.json()?.value])].filter(
    (value): value is Json => isRecord(value) || Array.isArray(value),
  );
  let isLost = hasLostCall === true;
  let cut: ToolCall | undefined;
  for (const source of sources) {
    const listed = readToolCalls(source);
    if (listed) {
      calls = merge(calls, listed);
      const losses = lossesIn(source, calls.length > 0);
      isLost ||= losses.hasLostCall;
      if (losses.isCut) cut = listed.at(-1);
    }
  }
  isLost ||= sources.some((source) => !readToolCalls(source) && hidesCalls(source, calls));
  return { calls, hasLostCall: isLost, cut };
}
