// What the core needs from outside. An entry file supplies these for Node or for a browser.

/** The store, as text files named by `/`-separated paths. */
export interface Storage {
  read(path: string): string | undefined;
  /** Replaces a file with `change(its present text)` as one atomic step. `undefined` stands for no file. */
  update(path: string, change: (text: string | undefined) => string | undefined): void;
  /** Waits until `update` need not block for another writer of that file. A store with one writer does not have it. */
  whenFree?(path: string): Promise<void>;
  /** The `.json` files at any depth below a folder, sorted. */
  list(folder: string): string[];
}

/** The project's own files, by path from the root. */
export interface Files {
  /**
   * The files that match, sorted. A pattern that starts with `!` takes matches away. With `skipsIgnored`, a folder or a
   * glob leaves out the files that git ignores, unless it matches no others.
   */
  glob(patterns: readonly string[], skipsIgnored?: boolean): string[];
  /** Whether `skipsIgnored` leaves out a file of this name, which need not exist. */
  isSkipped?(path: string): boolean;
  /** Whether a file was written to since it was hashed. With `byContent`, one that has its old content again was not. */
  wasEdited?(path: string, byContent: boolean): boolean;
  /** The content's hash with its scheme in front, or `absent`. */
  hash(path: string): string;
}

/** Hashes of a user's code by the names that they have as inputs, and the files that it was read from. */
export interface CodeHashes {
  hashes: Record<string, string>;
  files: readonly string[];
  /** Whether git shows that the code has changed since it last took a file. The path is from the root. */
  wasEditedSince?: ((path: string) => boolean) | undefined;
}

/** Reads the code with which a suite judges. Each gives nothing where the project's files do not hold it. */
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
  /** For the provider `command`: a line for the shell, or a program with its arguments. */
  command?: string | readonly string[];
  temperature?: number;
  seed?: number;
  maxTokens?: number;
  reasoningEffort?: string;
  /** For Ollama: the window that must hold the prompt and the reply. */
  contextTokens?: number;
  /** Seconds for one request. Default 120. */
  timeout?: number;
}

/** Who judges: a `model`, a `panel`, or both. */
export interface Judges<ProviderName = string> extends Partial<JudgeModel<ProviderName>> {
  /** Models that judge together. Each takes the settings beside `panel` that it does not give itself. */
  panel?: readonly (string | (Partial<JudgeModel<ProviderName>> & { model: string }))[];
  /** Samples from each model for each criterion. The median of all counts. Default 1. */
  runs?: number;
  /** How many samples may decide when the other calls failed. Default: all of them. */
  quorum?: number;
  /** For the provider `command`: globs for the files that decide its answers, besides those that it names or imports. */
  dependsOn?: readonly string[];
}

/** A line for the shell, or a program with its arguments. */
export type AdvisorCommand = string | readonly string[];

export interface TestJudges<ProviderName = string> extends Judges<ProviderName> {
  /** A program whose facts ground the prompt in place of the source's profile, or `false` for neither. */
  advisor?: AdvisorCommand | false | undefined;
}

/** Gives JSON text, not yet redacted, or throws a `CallError`. Paths are from the root. */
export type Advisor = (command: AdvisorCommand, pair: { source: string; tests: readonly string[] }) => Promise<string>;

export interface Material {
  label: string;
  text: string;
  /** The number that its first line is shown with. Default 1. */
  firstLine?: number;
}

/** Already redacted. */
export interface JudgeQuestion {
  criterion: string;
  material: Material[];
  /** What we worked out about the material, a sentence each. */
  facts?: string[];
}

/** What one request cost, by the provider's count. */
export interface JudgeUsage {
  provider: string;
  model: string;
  inputTokens: number;
  outputTokens: number;
}

export interface JudgeAnswer {
  reason: string;
  lines: number[];
  /** From 0 to 5. */
  score: number;
}

/** Calls `action` after a delay, unless the returned function is called first. */
export type Timer = (milliseconds: number, action: () => void) => () => void;

/** Where a name comes twice, the first counts. */
export type Variables = readonly (readonly [name: string, value: string])[];

export interface Ports {
  /** Lower-case hex of the SHA-256 of the text's UTF-8 bytes. */
  sha256(text: string): string;
  /** Sets a time limit. */
  deadline: Timer;
  /** Runs what may never return, under the eye of a host that can end the command then. */
  watched?: (<T>(what: string, scope: { case?: string; timeout: number }, action: () => T) => T) | undefined;
  /** Milliseconds on a clock that only moves forward. */
  now(): number;
  /** The environment as it is now: a suite or an app may load more of it. */
  variables(): Variables;
  /** Takes this machine's folders out of an error message. */
  relativize(message: string): string;
  storage: Storage;
  files: Files;
  /** `onUsage` also hears of a reply that has no verdict in it. */
  judge(model: JudgeModel, question: JudgeQuestion, onUsage?: (usage: JudgeUsage) => void): Promise<JudgeAnswer>;
  /** Absent in a browser. */
  advisor?: Advisor;
  /** Absent in a browser. */
  userCode?(): Promise<UserCode>;
}
