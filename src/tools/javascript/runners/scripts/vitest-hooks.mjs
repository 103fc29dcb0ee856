// Module hooks that lend vitest a coverage provider from our cache. Its workers import the provider by name whatever
// the configuration says, and the provider must find the project's vitest in turn.
let lent;

export function initialize(data) {
  lent = data;
}

export function resolve(name, context, next) {
  if (name === lent.name) return next(lent.provider, context);
  const isPeer = /^vite(st)?(\/|$)/.test(name) && context.parentURL?.startsWith(lent.cache);
  return next(name, isPeer ? { ...context, parentURL: lent.vitest } : context);
}
