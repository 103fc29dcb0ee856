// Says which of an app's effects keep a case from being replayed, and what would mend that.
import type { Effect } from "../../host/app/surroundings.js";
import type { AppSettings } from "./app-player.js";
import { serviceRule } from "./exchanges/asked.js";

const WRAP = "Wrap that step in context.recorded()";
const INSIST = 'If that is safe on replay, set replay: "app"';

const EFFECTS: Record<Effect["sort"], { did: string; remedy: string; isOnlyCaution?: true }> = {
  socket: { did: "opened a socket to", remedy: `${WRAP}, or list the host under services as "ignore"` },
  process: { did: "started the process", remedy: WRAP },
  worker: { did: "started the worker", remedy: WRAP },
  addon: { did: "loaded the native addon", remedy: INSIST, isOnlyCaution: true },
  write: { did: "wrote to", remedy: INSIST, isOnlyCaution: true },
};

export const describeEffect = ({ sort, what }: Effect): string => `the app ${EFFECTS[sort].did} ${what}`;

export const remedyFor = ({ sort }: Effect): string => EFFECTS[sort].remedy;

/** Says whether the effect may have brought in an answer that no file shows. */
export const reachesOutside = ({ sort }: Effect): boolean => !EFFECTS[sort].isOnlyCaution;

/** Says whether a replay may repeat the effect. */
export const isRepeated = (effect: Effect, { replay }: Pick<AppSettings, "replay">): boolean =>
  replay === "app" && !reachesOutside(effect);

/** Says whether the effect is a socket to a host that the suite ignores. On replay it is refused without complaint. */
export const isIgnored = ({ sort, what }: Effect, { services = {} }: AppSettings): boolean =>
  sort === "socket" && URL.canParse(`tcp://${what}`) && serviceRule(new URL(`tcp://${what}`), services) === "ignore";
