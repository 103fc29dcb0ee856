// What a provider is, and what it may use.
import { CallError } from "../core/basics/errors.js";
import type { JudgeModel, JudgeUsage, Timer } from "../core/ports.js";
import type { Prompt } from "./prompt.js";

export interface CommandRun {
  command: string | readonly string[];
  input: string;
  /** On top of the environment. */
  variables: Record<string, string>;
  seconds: number;
}

export interface Outside {
  variable(name: string): string | undefined;
  fetch: typeof fetch;
  timer: Timer;
  /** Milliseconds since 1970. */
  now(): number;
  /** Gives what the program printed. Absent in a browser. */
  runCommand?: ((run: CommandRun) => Promise<string>) | undefined;
  /** Hears of every reply that has a count, also one with no verdict in it. */
  onUsage?: ((usage: JudgeUsage) => void) | undefined;
}

/** A setting of a model, beside its name. */
export type JudgeOption = Exclude<keyof JudgeModel, "provider" | "model">;

/** Gives a vector for each text, all of one length, or throws a `CallError`. */
export type Embed = (outside: Outside, model: JudgeModel, texts: readonly string[]) => Promise<number[][]>;

export interface Provider {
  /** The settings that it takes. A suite that gives it any other is refused. */
  options: readonly JudgeOption[];
  /**
   * The start of the names of its variables, such as `OPENAI_`. Test runners and mutation tools get no such variable,
   * and `--api-key` sets the one that goes on with `API_KEY`.
   */
  variablePrefix?: string;
  /** Gives the text of a complete reply, or throws a `CallError`. */
  complete(outside: Outside, judge: JudgeModel, prompt: Prompt): Promise<string>;
  /** It is absent where the provider has no embedding models. */
  embed?: Embed;
}

export const COMMON_OPTIONS: readonly JudgeOption[] = ["maxTokens", "reasoningEffort", "timeout"];

export const secondsOf = ({ timeout = 120 }: JudgeModel): number => timeout;

/** An error that every later call to the same provider would meet too. */
export const stop = (message: string): CallError => new CallError(message, "call-failed", true);
