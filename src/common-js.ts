// The one CommonJS bundle for Node, which `replaygate`, `replaygate/node` and `replaygate/promptfoo` are taken from. A
// bundle for each would repeat most of the code. The files in .ci/entries/ call these, and the other entries' modules
// are never evaluated.
export const library = (): unknown => require("./index.node.js");
export const node = (): unknown => require("./node.js");
export const promptfoo = (): unknown => require("./promptfoo.js");
