// The one CommonJS bundle for Node, which both `replaygate` and `replaygate/node` are taken from. A bundle for each would
// hold most of the code twice. The files in .ci/entries/ call these, and the other entry's modules are never evaluated.
export const library = (): unknown => require("./index.node.js");
export const node = (): unknown => require("./node.js");
