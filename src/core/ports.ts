// What the core needs from outside. An entry file supplies these for Node or for a browser.

/** The store, as text files named by `/`-separated paths. */
export interface Storage {
  read(path: string): string | undefined;
  /** Replaces a file with `change(its present text)` as one atomic step. `undefined` stands for no file. */
  update(path: string, change: (text: string | undefined) => string | undefined): void;
  /** The `.json` files at any depth below a folder, sorted. */
  list(folder: string): string[];
}

/** The project's own files, by path from the root. */
export interface Files {
  /** The files that match, sorted. A pattern that starts with `!` takes matches away. */
  glob(patterns: readonly string[]): string[];
  /** The content's hash with its scheme in front, or `absent`. */
  hash(path: string): string;
}

/** Which model judges, and how. Keys and endpoints come from the environment. */
export interface JudgeSettings {
  provider: "openai";
  model: string;
  /** Samples for each criterion; the median counts. Default 1. */
  runs?: number;
  temperature?: number;
  seed?: number;
  maxTokens?: number;
  reasoningEffort?: string;
  /** Seconds for one request. Default 120. */
  timeout?: number;
}

export interface JudgeQuestion {
  criterion: string;
  /** Already redacted. */
  material: { label: string; text: string }[];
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
  /** Milliseconds on a clock that only moves forward. */
  now(): number;
  /** The environment as it is now: a suite or an app may load more of it. */
  variables(): Variables;
  /** Takes this machine's folders out of an error message. */
  relativize(message: string): string;
  storage: Storage;
  files: Files;
  judge(settings: JudgeSettings, question: JudgeQuestion): Promise<JudgeAnswer>;
}
