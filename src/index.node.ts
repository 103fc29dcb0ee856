// `replaygate` under the `node` export condition: the same names as index.ts, with the store on disk.
import { nodePorts } from "./host/node-ports.js";
import { locate } from "./host/project-root.js";
import { libraryOn } from "./project/library/library.js";

export * from "./api.js";

export const { assertOutput, runSuite } = libraryOn((folder = ".") => nodePorts(locate(folder).root));
