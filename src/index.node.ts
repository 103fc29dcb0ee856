// `replaygate` under the `node` export condition: the same names as index.ts, with the store on disk.
import { takingBackVariables } from "./host/dotenv.js";
import { nodePorts } from "./host/node-ports.js";
import { locate } from "./host/project-root.js";
import { libraryOn } from "./project/library/library.js";

export * from "./api.js";

const rootOf = (folder = "."): string => locate(folder).root;

// The code that watches an app is loaded on first use, so that importing the assertions hooks nothing.
const library = libraryOn((folder) => nodePorts(rootOf(folder)), {
  async playerFor(folder, app) {
    const { programPlayer } = await import("./suites/app/program-player.js");
    return programPlayer({ ...app, root: rootOf(folder), toSkipRehearsal: 'set replay: "outputs"' });
  },
  async replayed(name, call, options = {}) {
    const [root, { replayedIn }] = [rootOf(), await import("./project/library/replayed.js")];
    return replayedIn({ root, ports: nodePorts(root) }, name, call, options);
  },
});

export const { assertOutput, replayed } = library;

export const runSuite: typeof library.runSuite = (...given) => takingBackVariables(() => library.runSuite(...given));
