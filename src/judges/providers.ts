import { CallError, isCallError } from "../core/errors.js";
import type { JudgeProvider, Ports } from "../core/ports.js";
import { readAnswer } from "./answer.js";
import { anthropic } from "./anthropic.js";
import { azure } from "./azure.js";
import { command } from "./command.js";
import { ollama } from "./ollama.js";
import { openai } from "./openai.js";
import { promptOf } from "./prompt.js";
import type { Outside, Provider } from "./provider.js";

const PROVIDERS: Record<JudgeProvider, Provider> = { openai, azure, anthropic, ollama, command };

/** For one command: a provider that has stopped stays stopped. */
export function createJudge(outside: Outside): Ports["judge"] {
  const stopped = new Map<JudgeProvider, CallError>();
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
      return readAnswer(await PROVIDERS[judge.provider](heard, judge, promptOf(question)), question.material);
    } catch (error) {
      if (!isCallError(error) || !error.stopsKind) throw error;
      // Passed on as it is, it would stop the other providers of a panel too.
      const own = new CallError(error.message, error.verdictCause);
      stopped.set(judge.provider, own);
      throw own;
    }
  };
}
