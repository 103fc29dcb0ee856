// Ports are everything that the core needs from outside. An entry file supplies them for Node or for a browser.

/** The store, as text files named by `/`-separated paths. */
export interface Storage {
  read(path: string): string | undefined;
  /** Replaces a file with `change(its present text)` as one atomic step. `undefined` stands for no file. */
  update(path: string, change: (text: string | undefined) => string | undefined): void;
  /** Waits until no other writer holds the file, so that `update` will not block. A store with one writer lacks it. */
  whenFree?(path: string): Promise<void>;
  /** Lists the `.json` files at any depth below a folder, sorted. */
  list(folder: string): string[];
}

/** The project's own files. Paths are relative to the project's root. */
export interface Files {
  /**
   * Lists the files that match, sorted. A pattern that starts with `!` removes matches. With `skipsIgnored`, a folder
   * or a glob leaves out the files that git ignores, unless it matches only such files.
   */
  glob(patterns: readonly string[], skipsIgnored?: boolean): string[];
  /** Says whether `skipsIgnored` would leave out a file with this path. The file need not exist. */
  isSkipped?(path: string): boolean;
  /** Says whether a file was written to since it was hashed. With `byContent`, only a different content counts. */
  wasEdited?(path: string, byContent: boolean): boolean;
  /** Gives the hash of a file's content with the scheme in front, or `absent` if there is no such file. */
  hash(path: string): string;
  /** Gives a file's content as UTF-8, or nothing if there is no such file. It counts as hashed from then on. */
  text(path: string): string | undefined;
}

/** The hashes of a user's code, by input name, and the files from which the code was read. */
export interface CodeHashes {
  hashes: Record<string, string>;
  files: readonly string[];
  /** Says whether git shows a change to the code since the file at `path`, from the root, was last committed. */
  wasEditedSince?: ((path: string) => boolean) | undefined;
}

/** Hashes the code of a user's own evaluator or judge. Each method gives nothing for code outside the project. */
export interface UserCode {
  /** `stack` is the stack trace of the call to `semantic`. `labels` has the id of the case. */
  ofEvaluator(stack: string, name: string, labels: readonly string[]): CodeHashes | undefined;
  ofCommand(command: string | readonly string[]): CodeHashes | undefined;
}

/** One model, and how it is asked. Keys and endpoints come from the environment. `judges/` knows the providers. */
export interface JudgeModel<ProviderName = string> {
  provider: ProviderName;
  /** On Azure, the deployment's name. */
  model: string;
  /** The line for the shell, or the program with its arguments, that the provider `command` runs. */
  command?: string | readonly string[];
  temperature?: number;
  seed?: number;
  maxTokens?: number;
  reasoningEffort?: string;
  /** The size of Ollama's context window, which must hold the prompt and the reply. */
  contextTokens?: number;
  /** The number of seconds that one request may take. Default 120. */
  timeout?: number;
}

/** Who judges: a `model`, a `panel`, or both. */
export interface Judges<ProviderName = string> extends Partial<JudgeModel<ProviderName>> {
  /** Models that judge together. Each takes the settings beside `panel` that it does not give itself. */
  panel?: readonly (string | (Partial<JudgeModel<ProviderName>> & { model: string }))[];
  /** The number of samples from each model for each criterion. The score is the median of all. Default 1. */
  runs?: number;
  /** The fewest samples that may decide a verdict when the other calls failed. Default: all of them. */
  quorum?: number;
  /** Globs for the files that decide the answers of the provider `command`, beyond those that it names or imports. */
  dependsOn?: readonly string[];
}

/** A line for the shell, or a program with its arguments. */
export type AdvisorCommand = string | readonly string[];

export interface TestJudges<ProviderName = string> extends Judges<ProviderName> {
  /** A program that gives the judge facts about the source, in place of the built-in profile. `false` gives none. */
  advisor?: AdvisorCommand | false | undefined;
}

/** Runs an advisor, and gives its JSON text unredacted or throws a `CallError`. Paths are from the root. */
export type Advisor = (command: AdvisorCommand, pair: { source: string; tests: readonly string[] }) => Promise<string>;

/** A text that a judge is shown, such as a source file or an output. */
export interface Material {
  label: string;
  text: string;
  /** The number that its first line is shown with. Default 1. */
  firstLine?: number;
}

/** What a judge is asked. Every text in it is redacted already. */
export interface JudgeQuestion {
  criterion: string;
  material: Material[];
  /** Facts that static analysis found about the material, as one sentence each. */
  facts?: string[];
}

/** The tokens that one request used, as the provider counted them. */
export interface JudgeUsage {
  provider: string;
  model: string;
  inputTokens: number;
  outputTokens: number;
}

export interface JudgeAnswer {
  reason: string;
  lines: number[];
  /** The score runs from 0 to 5. */
  score: number;
}

/** Calls `action` after a delay, unless the returned function is called first. */
export type Timer = (milliseconds: number, action: () => void) => () => void;

/** Environment variables. Where a name comes twice, the first value counts. */
export type Variables = readonly (readonly [name: string, value: string])[];

export interface Ports {
  /** Gives the SHA-256 of the text's UTF-8 bytes, in lower-case hex. */
  sha256(text: string): string;
  /** Sets a time limit. */
  deadline: Timer;
  /** Runs code that may never return, while a host watches it and ends the command if it hangs. */
  guardAgainstHang?: (<T>(what: string, scope: { case?: string; timeout: number }, action: () => T) => T) | undefined;
  /** Gives the milliseconds on a clock that only moves forward. */
  now(): number;
  /** Gives the environment as it is now, since a suite or an app may add to it. */
  variables(): Variables;
  /** Takes this machine's folders out of an error message. */
  relativize(message: string): string;
  storage: Storage;
  files: Files;
  /** Asks a judge one question. `onUsage` is called even for a reply that has no verdict in it. */
  judge(model: JudgeModel, question: JudgeQuestion, onUsage?: (usage: JudgeUsage) => void): Promise<JudgeAnswer>;
  /** Gives an embedding model's vector for each text. It is absent where no such model may be asked. */
  embed?:
    | ((model: JudgeModel, texts: readonly string[], onUsage?: (usage: JudgeUsage) => void) => Promise<number[][]>)
    | undefined;
  /** A browser has no advisor. */
  advisor?: Advisor;
  /**
   * Runs the program of a `command` assertion on this input, and gives what it printed or throws a `CallError`. `env`
   * names the variables that it asks for. A browser lacks this.
   */
  runCheck?(
    command: string | readonly string[],
    input: string,
    options: { env: readonly string[]; seconds: number },
  ): Promise<string>;
  /** A browser cannot read the user's code. */
  userCode?(): Promise<UserCode>;
}
