/** Builds a call from a flat list of its options, which keeps the rows of a test's table short. */
export function testCall({
  isResult = () => true,
  redact = (result) => result,
  clean,
  isInPieces,
  model,
  usage,
  hasRequests,
  ...rest
}) {
  const { kind, neededBy, slot, trialKey, inputs, queue, perform, unpinned, ...freshness } = rest;
  if (unpinned) freshness.isUnpinned = () => true;
  return {
    ...{ kind, neededBy, slot, trialKey, inputs, queue, perform },
    stored: { isResult, redact, clean, isInPieces },
    ...(Object.keys(freshness).length > 0 && { freshness }),
    ...((model ?? usage ?? hasRequests) && { billing: { model, usage, hasRequests } }),
  };
}
