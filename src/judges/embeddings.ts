// What the providers' routes for embeddings have in common.
import type { JudgeModel } from "../core/ports.js";
import type { Endpoint } from "./endpoint.js";
import { exchange, malformed } from "./protocol.js";
import type { Embed, Outside } from "./provider.js";

/** `Body` is what the service documents. Nothing has checked that a reply keeps to it. */
export interface EmbeddingProtocol<Body> {
  endpoint(outside: Outside, model: JudgeModel): Endpoint;
  request(model: JudgeModel, texts: readonly string[]): unknown;
  tokens(body: Body): unknown;
  /** Gives a vector for each text, in the order of the texts. */
  vectors(body: Body): unknown;
}

/** Some servers answer a text that they cannot embed with zeros, which have no direction to compare. */
const isVector = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every(Number.isFinite) && value.some((each) => each !== 0);

export function embeddingsOverHttp<Body>(protocol: EmbeddingProtocol<Body>): Embed {
  return async (outside, model, texts) => {
    const body = (await exchange(outside, model, {
      endpoint: protocol.endpoint(outside, model),
      body: protocol.request(model, texts),
      role: "embedding model",
      ifTooLong: "Use a model with a larger context, or compare less text",
    })) as Body;
    const inputTokens = protocol.tokens(body);
    if (typeof inputTokens === "number")
      outside.onUsage?.({ provider: model.provider, model: model.model, inputTokens, outputTokens: 0 });
    const vectors = protocol.vectors(body);
    const isWhole = Array.isArray(vectors) && vectors.length === texts.length && vectors.every(isVector);
    if (isWhole && vectors.every(({ length }) => length === vectors[0]?.length)) return vectors;
    throw malformed("the embedding model's reply does not have a usable vector for each text");
  };
}
