import { CallError, isCallError } from "../core/basics/errors.js";
import type { JudgeModel, JudgeProvider, Ports } from "../core/ports.js";
import { readAnswer } from "./answer.js";
import { anthropic } from "./anthropic.js";
import { azure } from "./azure.js";
import { command } from "./command.js";
import { ollama } from "./ollama.js";
import { openai } from "./openai.js";
import { type Prompt, promptOf } from "./prompt.js";
import type { Outside, Provider } from "./provider.js";

const PROVIDERS: Record<JudgeProvider, Provider> = { openai, azure, anthropic, ollama, command };

export type Completer = (model: JudgeModel, prompt: Prompt, onUsage?: Outside["onUsage"]) => Promise<string>;

/** For one command: a provider that has stopped stays stopped. */
export function createCompleter(outside: Outside): Completer {
  const stopped = new Map<JudgeProvider, CallError>();
  return async (judge, prompt, onUsage) => {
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
      return await PROVIDERS[judge.provider](heard, judge, prompt);
    } catch (error) {
      if (!isCallError(error) || !error.stopsKind) throw error;
      // Passed on as it is, it would stop the other providers of a panel too.
      const own = new CallError(error.message, error.verdictCause);
      stopped.set(judge.provider, own);
      throw own;
    }
  };
}

export function createJudge(outside: Outside): Ports["judge"] {
  const complete = createCompleter(outside);
  return async (judge, question, onUsage) =>
    readAnswer(await complete(judge, promptOf(question), onUsage), question.material);
}
