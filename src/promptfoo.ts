// `replaygate/promptfoo`, which the suites that `init --from` writes import.
export * from "./features/promptfoo/runtime/library.js";
