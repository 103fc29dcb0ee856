// Puts the probes of ../probes.ts into the syntax tree of a source that Stryker mutates.

const isFunction = ({ type }) =>
  /^(?:Function(?:Declaration|Expression)|ArrowFunctionExpression|\w+Method)$/.test(type);

/** Calls `visit` on the functions of a tree, and enters those for which it gives false. A component has several trees. */
function eachFunction(node, visit, script) {
  if (typeof node !== "object" || node === null) return;
  if (node.loc && node.body && isFunction(node) && visit(node, script)) return;
  for (const key of Object.keys(node))
    if (key !== "loc" && key !== "tokens") eachFunction(node[key], visit, node.rawContent ?? script);
}

function addProbe(node, { call }) {
  // Babel prints a name as it is.
  const expression = { type: "Identifier", name: call };
  const { body } = node;
  node.body =
    body.type === "BlockStatement"
      ? { ...body, body: [{ type: "ExpressionStatement", expression }, ...body.body] }
      : { type: "SequenceExpression", expressions: [expression, body] };
}

/**
 * Finds the functions of the probes in a tree that has no mutants yet. The result adds the probes afterwards, also to
 * the copies of a function that mutants hold, and gives the indexes of those that it placed.
 */
export function prepareProbes(tree, text, probes) {
  const byPlace = new Map();
  const starts = new Map();
  eachFunction(tree, ({ loc }, script) => {
    if (!starts.has(script)) starts.set(script, text.indexOf(script));
    const end = starts.get(script) + loc.end.index;
    const probe = probes.find(({ at }) => at && at.body.end <= end && end <= at.end);
    return probe && byPlace.set(loc, probe);
  });
  return () => {
    const placed = [];
    eachFunction(tree, (node) => {
      const probe = byPlace.get(node.loc);
      if (probe) addProbe(node, probe);
      return probe && placed.push(probe.index);
    });
    const onLoad = probes.find(({ at }) => !at);
    if (!onLoad) return placed;
    tree.root.program.body.push({ type: "ExpressionStatement", expression: { type: "Identifier", name: onLoad.call } });
    return [...placed, onLoad.index];
  };
}
