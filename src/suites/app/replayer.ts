// The replayer answers the app from a tape, and never sends a request on. A request that has no answer is refused, and
// is noted here, where the app cannot catch it. This file imports nothing from Node.
import { errorMessage } from "../../core/basics/errors.js";
import { groupBy } from "../../core/basics/text.js";
import { activityByTurn, activityOf } from "../../formats/model-apis/activity.js";
import { joinBytes, utf8Bytes } from "../../formats/model-apis/bytes.js";
import type { Answerer, HttpReply } from "../../formats/model-apis/http.js";
import { type Body, NO_FACTS, type ReplyFacts, readReply } from "../../formats/model-apis/reply.js";
import { FRAMINGS, framingOf } from "../../formats/model-apis/streams.js";
import {
  type Asked,
  askedOfFunction,
  askedOverHttp,
  badCall,
  HAS_ENDED,
  ignoredReply,
  leftOpen,
  nameOf,
  refusal,
  unanswered,
} from "./exchanges/asked.js";
import { explainMiss, explainUnused, type Miss, unknownHost } from "./exchanges/mismatch.js";
import { actOut } from "./exchanges/outcomes.js";
import { createRelay, type Relay } from "./exchanges/relay.js";
import { restoredBody } from "./exchanges/stored-response.js";
import type { Exchange, OtherCases, ReplayedTape, StoredResponse, Tape, TapeOptions } from "./tape.js";

interface Turn {
  asked: Asked;
  /** Its place among today's requests to models. */
  number: number;
  /** It is set once the request has been answered. */
  response?: StoredResponse;
  miss?: Miss;
  facts?: ReplyFacts;
  relay?: Relay;
}

const NOT_RECORDED = "this request is not in the case's recording";

/** A service's server-sent events are stored as one text, and are served one by one. */
function chunksOf(body: Body, isStream: boolean): Uint8Array[] {
  if ("events" in body) return body.events.map(FRAMINGS[body.framing].write);
  if ("bytes" in body) return [body.bytes];
  return (isStream ? body.text.split(/(?<=\n\r?\n)/) : [body.text]).map(utf8Bytes);
}

function replyOf(turn: Turn, { status = 200, type, isCut }: StoredResponse, body: Body): HttpReply {
  const headers: Record<string, string> = type === undefined ? {} : { "content-type": type };
  const isStream = status < 300 && framingOf(type) !== undefined;
  const chunks = chunksOf(body, isStream);
  if (!isStream) return { status, headers, body: chunks.length === 1 ? (chunks[0] as Uint8Array) : joinBytes(chunks) };
  const relay = createRelay();
  turn.relay = relay;
  for (const chunk of chunks) if (chunk.length > 0) relay.push(chunk);
  // Where the app hung up when it was recorded, the stream waits for it to do so again. An error there would come too
  // early, since readers fetch ahead, and a clean end would pass a part of an answer off as the whole.
  if (!isCut) relay.end();
  return { status, headers, body: relay.body };
}

export function createReplayer(
  options: TapeOptions,
  exchanges: readonly Exchange[],
  others: OtherCases,
): Tape<ReplayedTape> {
  const queues = groupBy(exchanges, ({ key }) => key);
  const texts = new Map<string, string>();
  const turns: Turn[] = [];
  const turnStarts: number[] = [];
  let toModels = 0;
  let stray: { host: string; after: number } | undefined;
  let failure: string | undefined;
  let [hasMarkers, isFinished] = [false, false];

  async function play(asked: Asked): Promise<{ turn: Turn; response: StoredResponse; body: Body } | undefined> {
    const { key, model } = asked;
    const turn: Turn = { asked, number: model ? ++toModels : 0 };
    turns.push(turn);
    // Another case's exchange stands for a request that is made once, so it is served only once.
    const mayBorrow = !queues.has(key) && !texts.has(key);
    texts.set(key, asked.text);
    const followsMarkers = hasMarkers;
    const exchange = await (mayBorrow ? others.find(key) : queues.get(key)?.shift());
    if (!exchange) {
      turn.miss = { asked, number: turn.number, followsMarkers };
      return undefined;
    }
    const { response } = exchange;
    const restored = restoredBody(response, asked, texts);
    hasMarkers ||= restored.hasMarkers;
    others.answered.add(key);
    turn.response = response;
    if (model) turn.facts = (response.status ?? 0) < 300 ? readReply(model, restored.body, response.isCut) : NO_FACTS;
    return { turn, response, body: restored.body };
  }

  const answer: Answerer = async (request) => {
    const asked = askedOverHttp(request, options);
    if (asked === "ignore") return ignoredReply();
    if (isFinished) return refusal(HAS_ENDED);
    if (asked === "unlisted") {
      stray ??= { host: options.redactor.text(request.url.host), after: turns.length };
      return refusal(unknownHost(request.url.host));
    }
    const played = await play(asked);
    return played ? replyOf(played.turn, played.response, played.body) : refusal(NOT_RECORDED);
  };

  async function recorded<T>(name: string, input: unknown, action: unknown): Promise<T> {
    if (isFinished) throw new Error(`replaygate: ${HAS_ENDED}`);
    let asked: Asked;
    try {
      if (typeof action !== "function") throw new TypeError("its third argument must be a function");
      asked = askedOfFunction(name, input, options);
    } catch (error) {
      failure ??= badCall(errorMessage(error));
      throw new TypeError(badCall(errorMessage(error)));
    }
    const played = await play(asked);
    if (!played) throw new Error(`replaygate: ${NOT_RECORDED}`);
    return actOut({ text: "text" in played.body ? played.body.text : "", threw: played.response.threw });
  }

  const named = ({ asked, number }: Turn): string => nameOf(asked.stored(), number);

  /** Whatever went wrong first is the cause. What the app did after that is only its answer to the refusal. */
  function findMiss(unused: readonly Exchange[]): string | undefined {
    const miss = turns.slice(0, stray?.after).find((turn) => turn.miss)?.miss;
    if (miss) return explainMiss(miss, exchanges, unused);
    if (stray) return unknownHost(stray.host);
    const readOn = turns.find(({ relay }) => relay?.isWaiting());
    return readOn && `the stream of ${named(readOn)} was read beyond the point where the app hung up when recorded`;
  }

  function finish(): ReplayedTape {
    isFinished = true;
    const unused = exchanges.filter((exchange) => queues.get(exchange.key)?.includes(exchange));
    const skipped = unused.filter(({ key, once }) => !once || texts.has(key) || !others.answered.has(key));
    // A request that another case has made is the last one to be taken for the request that missed.
    const missed = findMiss([...new Set([...skipped, ...unused])]);
    const mismatch = missed ?? (skipped[0] && explainUnused(skipped[0], exchanges, unused));
    for (const turn of turns) {
      if (turn.relay?.isOpen()) failure ??= leftOpen(named(turn));
      else if (!turn.response && !turn.miss) failure ??= unanswered(named(turn));
      turn.relay?.close();
    }
    const problem = mismatch !== undefined ? { mismatch } : failure !== undefined && { failure };
    return {
      ...activityByTurn(turns, turnStarts, (some) => activityOf(some.flatMap(({ facts }) => facts ?? []))),
      hasMarkers,
      cached: unused.map(({ key }) => key),
      hasMissed: missed !== undefined,
      ...problem,
    };
  }

  return { answer, recorded, startTurn: () => turnStarts.push(turns.length), finish };
}
