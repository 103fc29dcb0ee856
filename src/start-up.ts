// The code that every `replaygate run` loads. The build keeps it in one file: see `inject` in tsup.config.ts.
import "./cli/main.js";
import "./index.node.js";
