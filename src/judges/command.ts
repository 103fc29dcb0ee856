// Any program. The prompt goes to standard input and never into the command, where a shell would run it.
import { ANSWER_SCHEMA } from "./prompt.js";
import { COMMON_OPTIONS, type Provider, secondsOf, stop } from "./provider.js";

export const command: Provider = {
  options: [...COMMON_OPTIONS, "temperature", "seed", "command"],
  async complete({ runCommand }, judge, { system, user, isFree }) {
    if (!runCommand) throw stop('the provider "command" needs Node');
    const { model, temperature, seed, maxTokens, reasoningEffort } = judge;
    return runCommand({
      command: judge.command as string | readonly string[],
      input: `${system}\n\n${user}\n`,
      variables: {
        REPLAYGATE_JUDGE_MODEL: model,
        REPLAYGATE_JUDGE_SCHEMA: isFree ? "" : JSON.stringify(ANSWER_SCHEMA),
        REPLAYGATE_JUDGE_SETTINGS: JSON.stringify({ temperature, seed, maxTokens, reasoningEffort }),
      },
      seconds: secondsOf(judge),
    });
  },
};
