// The recorder passes the app's requests on, and keeps the answers. Only what the other side really answered is kept:
// an attempt that failed is forgotten if the same request later succeeded, and otherwise fails the whole run, so that
// an outage which the app papered over never becomes a recording. This file imports nothing from Node.
import { errorCode, errorMessage } from "../../core/basics/errors.js";
import { compareText } from "../../core/basics/text.js";
import type { AdmitRequest } from "../../core/call.js";
import { activityByTurn, activityOf, type ModelActivity } from "../../formats/model-apis/activity.js";
import type { Answerer, HttpReply } from "../../formats/model-apis/http.js";
import { withoutQuotes } from "../../formats/model-apis/quotes.js";
import {
  type Body,
  decodeBody,
  isAboutAccount,
  isBroken,
  NO_FACTS,
  type ReplyFacts,
  readReply,
} from "../../formats/model-apis/reply.js";
import { framingOf } from "../../formats/model-apis/streams.js";
import {
  type Asked,
  askedOfFunction,
  askedOverHttp,
  badCall,
  HAS_ENDED,
  leftOpen,
  nameOf,
  refusal,
  unanswered,
} from "./exchanges/asked.js";
import { copyStream, type Ending, isAbort, wholeBody } from "./exchanges/copy-reply.js";
import { actOut, type Outcome, returned, thrown } from "./exchanges/outcomes.js";
import { type FindEcho, redactedResponse } from "./exchanges/redact.js";
import type { Relay } from "./exchanges/relay.js";
import { contentOf } from "./exchanges/stored-response.js";
import type { Exchange, RecordedTape, StoredResponse, Tape, TapeOptions } from "./tape.js";

interface Attempt {
  asked: Asked;
  /** The times are turns of a counter, since only their order matters. */
  started: number;
  ended?: number;
  head: StoredResponse;
  body?: Body;
  facts?: ReplyFacts;
  /** Says how the attempt failed, in words that follow the request's name. */
  fault?: string;
  relay?: Relay;
  /** Ends the live request, and frees its place under the spending limits. */
  stop?(): void;
}

const MIB = 1024 * 1024;
/** The text limit holds about 2,000 embeddings. Git hosts refuse files that are a few times larger. */
const [MOST_TEXT, MOST_BYTES] = [16 * MIB, 2 * MIB];

const NETWORK_ERROR = /^(?:ECONN(?:REFUSED|RESET|ABORTED)|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|EPIPE)$/;

/** An SDK's time limit looks just like this, so it cannot be told from an outage. */
const GIVEN_UP = "was cancelled or timed out before it was answered, which cannot be replayed. Record again";

function faultOf({ model }: Asked, status: number, body: Body): string | undefined {
  const isRefused = [401, 402, 403, 407].includes(status) || (model && status >= 400 && isAboutAccount(body));
  if (isRefused) return `was refused with status ${status}. Check the key and its account`;
  // A service may mean 409 as its answer, as for a name that is taken.
  if (status === 408 || status === 429 || status >= 500 || (model && status === 409))
    return `failed with status ${status}. Record again when it is answered`;
  return model && status < 300 && isBroken(model, body)
    ? "was answered with an error, or only in part. Record again"
    : undefined;
}

function isTooLarge(body: Body): boolean {
  if ("bytes" in body) return body.bytes.length > MOST_BYTES;
  return ("text" in body ? body.text.length : body.events.reduce((sum, { data }) => sum + data.length, 0)) > MOST_TEXT;
}

/** Leaves out the failed attempts that were tried again. A retry takes the place of its first attempt in the order. */
function withoutRetried(attempts: readonly Attempt[]): Attempt[] {
  const standing: Attempt[] = [];
  for (const attempt of attempts) {
    const isRetriedBy = ({ asked, ended = attempt.started, fault, head }: Attempt): boolean =>
      asked.key === attempt.asked.key &&
      ended < attempt.started &&
      (fault !== undefined || (head.status === 409 && attempt.head.status !== 409));
    const failed = standing.find(isRetriedBy);
    if (failed) standing[standing.indexOf(failed)] = { ...attempt, started: failed.started };
    else standing.push(attempt);
  }
  return standing;
}

/**
 * Puts attempts in an order that does not depend on which answer came first. Up to the first two that overlap, that is
 * the order in which they started. The rest go by their content, with a shorter conversation before a longer one.
 */
function inSteadyOrder(attempts: readonly Attempt[]): Attempt[] {
  const overlap = attempts.findIndex(({ ended = 0 }, at) => ended > (attempts[at + 1]?.started ?? ended));
  if (overlap < 0) return [...attempts];
  const size = ({ asked }: Attempt): number => asked.stored().parts.length;
  const rest = attempts.slice(overlap).sort((a, b) => size(a) - size(b) || compareText(a.asked.key, b.asked.key));
  return [...attempts.slice(0, overlap), ...rest];
}

const repliesTo = (attempts: readonly Attempt[]): ReplyFacts[] =>
  attempts.flatMap(({ asked, facts }) => (asked.model && facts ? [facts] : []));

/** The calls keep their true order, unless the requests that made them overlapped. */
function activityIn(answered: readonly Attempt[]): ModelActivity {
  const calling = inSteadyOrder(answered.filter(({ facts }) => facts?.toolCalls.length));
  return { ...activityOf(repliesTo(answered)), toolCalls: calling.flatMap(({ facts }) => facts?.toolCalls ?? []) };
}

/** Only the request itself and earlier ones count. A later one may have got the value from this very answer. */
function echoFinder(own: Attempt, all: readonly Attempt[]): FindEcho {
  return (value) => {
    const holds = ({ asked, started }: Attempt): boolean => started <= own.started && asked.text.includes(value);
    const source = [own, ...all].find(holds)?.asked;
    if (!source) return undefined;
    const place = { at: source.text.indexOf(value), length: value.length };
    return source === own.asked ? place : { request: source.key, ...place };
  };
}

function exchangeOf(attempt: Attempt, all: readonly Attempt[], { redactor }: TapeOptions): Exchange {
  const { asked, head, body = { text: "" } } = attempt;
  const isError = (head.status ?? 0) >= 300;
  const content = contentOf(body, asked.to === "service");
  if (asked.model && content.form !== "bytes") content.values = withoutQuotes(content.values, asked.model, isError);
  const stored = redactedResponse(content, asked.to === "model" && !isError, redactor, echoFinder(attempt, all));
  return { key: asked.key, request: asked.stored(), response: { ...head, ...stored } };
}

export function createRecorder(options: TapeOptions, admit: AdmitRequest): Tape<RecordedTape> {
  const attempts: Attempt[] = [];
  const unlisted = new Set<string>();
  const turnStarts: number[] = [];
  let clock = 0;
  let failure: string | undefined;
  let isFinished = false;

  function begin(asked: Asked): Attempt {
    const attempt = { asked, started: ++clock, head: {} };
    attempts.push(attempt);
    return attempt;
  }

  async function send(attempt: Attempt, forward: Parameters<Answerer>[1]): Promise<HttpReply> {
    const { model } = attempt.asked;
    const verdict = model && (await admit(model.model));
    if (verdict && "refused" in verdict) {
      failure ??= verdict.refused;
      return refusal(verdict.refused);
    }
    const admission = verdict;
    if (isFinished) {
      admission?.settle([], false);
      return refusal(HAS_ENDED);
    }

    function end(body: Body | undefined, fault: string | undefined): void {
      if (attempt.ended !== undefined) return;
      const isAnswer = model && body && (attempt.head.status ?? 0) < 300;
      const facts = isAnswer ? readReply(model, body, attempt.head.isCut || fault !== undefined) : NO_FACTS;
      Object.assign(attempt, { ended: ++clock, body, fault, facts });
      admission?.settle(facts.used, fault !== undefined);
    }

    function endStream(ending: Ending, body: Body): void {
      if (ending === "cut") attempt.head.isCut = true;
      end(body, ending === "broken" ? "has a stream that broke off before its end. Record again" : undefined);
    }

    const controller = new AbortController();
    attempt.stop = () => {
      if (attempt.ended === undefined) controller.abort();
      end(undefined, "was ended with its case");
    };
    try {
      const reply = await forward(controller.signal);
      const { status, headers } = reply;
      const type = headers["content-type"];
      attempt.head = type === undefined ? { status } : { status, type };
      const framing = status < 300 ? framingOf(type) : undefined;
      if (framing) {
        attempt.relay = copyStream(reply, { framing, model, abort: () => controller.abort(), onEnd: endStream });
        if (isFinished) attempt.relay.close();
        return { ...reply, body: attempt.relay.body };
      }
      const bytes = await wholeBody(reply);
      const body = decodeBody(bytes, model !== undefined);
      end(body, faultOf(attempt.asked, status, body));
      return { ...reply, body: bytes };
    } catch (error) {
      end(undefined, isAbort(error) ? GIVEN_UP : "got no answer. Check the address and the network, and record again");
      throw error;
    }
  }

  const answer: Answerer = async (request, forward) => {
    const asked = askedOverHttp(request, options);
    if (asked === "unlisted") unlisted.add(options.redactor.text(request.url.host));
    if (typeof asked === "string") return forward();
    return isFinished ? refusal(HAS_ENDED) : send(begin(asked), forward);
  };

  function checked<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      failure ??= badCall(errorMessage(error));
      throw new TypeError(badCall(errorMessage(error)));
    }
  }

  async function recorded<T>(name: string, input: unknown, action: () => T | PromiseLike<T>): Promise<T> {
    if (isFinished) throw new Error(`replaygate: ${HAS_ENDED}`);
    const asked = checked(() => {
      if (typeof action !== "function") throw new TypeError("its third argument must be a function");
      return askedOfFunction(name, input, options);
    });
    const attempt = begin(asked);
    const outcome: Outcome = await (async () => action())().then(
      (value) => checked(() => returned(value)),
      (error) => {
        const code = String(errorCode(error) ?? errorCode(error?.cause));
        if (NETWORK_ERROR.test(code)) attempt.fault = `failed with ${code}. Record again when it is answered`;
        return thrown(error);
      },
    );
    Object.assign(attempt, {
      ended: ++clock,
      body: { text: outcome.text },
      head: outcome.threw ? { threw: true } : {},
    });
    return actOut(outcome);
  }

  function finish(): RecordedTape {
    isFinished = true;
    const standing = withoutRetried(attempts);
    const toModels = standing.filter(({ asked }) => asked.model);
    const named = (attempt: Attempt): string => nameOf(attempt.asked.stored(), toModels.indexOf(attempt) + 1);
    // An app may fall back from a model that is gone. If no model answered, the address or the name is wrong.
    const isLost = toModels.every(({ head }) => head.status === 404);
    for (const attempt of standing) {
      if (attempt.fault) failure ??= `${named(attempt)} ${attempt.fault}`;
      else if (attempt.relay?.isOpen()) failure ??= leftOpen(named(attempt));
      else if (attempt.ended === undefined) failure ??= unanswered(named(attempt));
      else if (isLost && attempt.asked.model)
        failure ??= `${named(attempt)} failed with status 404. Check the model's name and the base URL`;
    }
    const answered = standing.filter(({ body, fault }) => body && !fault);
    for (const attempt of attempts) {
      attempt.relay?.close();
      attempt.stop?.();
    }
    const kept = inSteadyOrder(answered);
    const large = kept.find(({ body }) => body && isTooLarge(body));
    return {
      ...activityByTurn(
        answered,
        turnStarts.map((time) => answered.filter(({ started }) => started <= time).length),
        activityIn,
      ),
      exchanges: failure !== undefined || large ? [] : kept.map((attempt) => exchangeOf(attempt, kept, options)),
      used: repliesTo(kept).flatMap(({ used }) => used),
      unlisted: [...unlisted].sort(),
      ...(failure !== undefined && { failure }),
      ...(large && {
        obstacle: `the answer to ${named(large)} is too large to keep (over ${MOST_TEXT / MIB} MiB of text, or ${MOST_BYTES / MIB} MiB of other data)`,
      }),
    };
  }

  return { answer, recorded, startTurn: () => turnStarts.push(clock), finish };
}
