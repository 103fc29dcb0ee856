// Turns promptfoo's graders into a suite's judge, and into the model for embeddings.
import { ownValue } from "../../core/basics/json.js";
import { parseModel } from "./models.js";
import { cannot, type Move, noteLoss, orElse, type Settings } from "./move.js";
import { labelOf, type ProviderSpec, providerSpecs } from "./providers.js";

/** The providers of promptfoo that a judge or an embedding can use, with their names here. */
const JUDGES: Record<string, string> = {
  openai: "openai",
  azure: "azure",
  anthropic: "anthropic",
  ollama: "ollama",
  google: "gemini",
};

function serviceOf(move: Move, spec: ProviderSpec): { provider: string; model: string } {
  const { vendor, model } = parseModel(spec.id);
  const provider = ownValue(JUDGES, vendor);
  // Without its address, the text would go to the vendor and not to the server that the configuration names.
  const address = spec.config.apiBaseUrl ?? spec.config.apiHost;
  const variable = ownValue({ azure: "AZURE_OPENAI_ENDPOINT", ollama: "OLLAMA_HOST" }, vendor);
  if (address && variable) move.remarks.add(`Set ${variable} to the address of the grader ${labelOf(spec)}.`);
  else if (address)
    cannot(
      "it has an address of its own. Name it in the suite, and put its address in .env, as OPENAI_BASE_URL or the like",
    );
  return provider && model && !model.includes("{{")
    ? { provider, model }
    : cannot(
        "it is not one of replaygate's providers. One that speaks OpenAI's API works as openai, with OPENAI_BASE_URL",
      );
}

const USUAL_EMBEDDER = "openai:embedding:text-embedding-3-large";

/** A grader that makes no embeddings leaves them to promptfoo's usual model. */
export function embedderOf(move: Move, grader: unknown): { provider: string; model: string } {
  const [named] = providerSpecs(move, (grader as Settings)?.embedding ?? grader);
  const isEmbedder = named && (/embed|similarity|voyage|^file:/.test(named.id) || (grader as Settings).embedding);
  return serviceOf(move, isEmbedder ? named : (providerSpecs(move, USUAL_EMBEDDER)[0] as ProviderSpec));
}

/** It is the model that promptfoo grades with where `OPENAI_API_KEY` is set. */
const USUAL_GRADER = "openai:gpt-6-sol";

export function judgeOf(move: Move, graders: unknown[]): object | undefined {
  const named = graders.map(
    (grader) => (grader as Settings)?.text ?? ((grader as Settings)?.embedding ? undefined : grader),
  );
  const [spec, ...others] = providerSpecs(
    move,
    named.map((grader) => grader ?? USUAL_GRADER),
  );
  if (!spec) return undefined;
  if (named[0] === undefined)
    move.remarks.add(`No grader is named, so the judge is ${USUAL_GRADER}. Change it in the suite if you use another.`);
  for (const other of others.filter(({ id }) => id !== spec.id))
    move.remarks.add(`A case has one judge, so ${labelOf(spec)} also grades what ${labelOf(other)} did.`);
  return orElse<object>(
    () => serviceOf(move, spec),
    (why) => {
      noteLoss(move, `the grader ${labelOf(spec)}`, why);
      return { provider: "command", model: "not brought", command: "echo Name a judge in the suite >&2 && exit 1" };
    },
  );
}
