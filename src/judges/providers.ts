// The table of providers. Validation, flags, help and the environment of tools are all derived from it.
import { CallError, isCallError } from "../core/basics/errors.js";
import type { JudgeModel, Judges, Ports, TestJudges } from "../core/ports.js";
import { readAnswer } from "./answer.js";
import { anthropic } from "./anthropic.js";
import { azure } from "./azure.js";
import { command } from "./command.js";
import { gemini } from "./gemini.js";
import { ollama } from "./ollama.js";
import { openai } from "./openai.js";
import { type Prompt, promptOf } from "./prompt.js";
import type { Embed, Outside, Provider } from "./provider.js";

export type JudgeProvider = "openai" | "azure" | "anthropic" | "ollama" | "command" | "gemini";

export type EmbeddingProvider = Exclude<JudgeProvider, "anthropic" | "command">;

const PROVIDERS: Record<JudgeProvider, Provider> = { openai, azure, anthropic, gemini, ollama, command };

export const PROVIDER_NAMES = Object.keys(PROVIDERS) as JudgeProvider[];

export const EMBEDDING_PROVIDERS = PROVIDER_NAMES.filter((name) => PROVIDERS[name].embed) as EmbeddingProvider[];

/** Finds a provider by a name that a validator has already accepted. */
export const providerNamed = (name: string): Provider => PROVIDERS[name as JudgeProvider];

/** Who judges: a `model`, a `panel`, or both. */
export interface JudgeSettings extends Judges<JudgeProvider> {}

export interface TestJudgeSettings extends TestJudges<JudgeProvider> {}

export type Completer = (model: JudgeModel, prompt: Prompt, onUsage?: Outside["onUsage"]) => Promise<string>;

/** Makes a function that asks models during one command. Once a provider has failed for good, it is asked nothing more. */
function createAsker<Question, Answer>(
  outside: Outside,
  ask: (provider: Provider) => (outside: Outside, model: JudgeModel, question: Question) => Promise<Answer>,
): (model: JudgeModel, question: Question, onUsage?: Outside["onUsage"]) => Promise<Answer> {
  const stopped = new Map<string, CallError>();
  return async (judge, question, onUsage) => {
    const earlier = stopped.get(judge.provider);
    if (earlier) throw earlier;
    const heard: Outside = {
      ...outside,
      onUsage(usage) {
        outside.onUsage?.(usage);
        onUsage?.(usage);
      },
    };
    try {
      return await ask(providerNamed(judge.provider))(heard, judge, question);
    } catch (error) {
      if (!isCallError(error) || !error.stopsKind) throw error;
      // Passed on as it is, it would stop the other providers of a panel too.
      const own = new CallError(error.message, error.verdictCause);
      stopped.set(judge.provider, own);
      throw own;
    }
  };
}

export const createCompleter = (outside: Outside): Completer => createAsker(outside, ({ complete }) => complete);

export const createEmbedder = (outside: Outside): NonNullable<Ports["embed"]> =>
  createAsker(outside, ({ embed }) => embed as Embed);

export function createJudge(outside: Outside): Ports["judge"] {
  const complete = createCompleter(outside);
  return async (judge, question, onUsage) =>
    readAnswer(await complete(judge, promptOf(question), onUsage), question.material);
}
