// Functions that remember what they have computed.

/** Computes the value for each key once. */
export function memoize<V, K = string>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => {
    const found = known.get(key);
    if (found !== undefined || known.has(key)) return found as V;
    const made = compute(key);
    known.set(key, made);
    return made;
  };
}

export function once<T>(compute: () => T): () => T {
  let cached: { value: T } | undefined;
  return () => {
    cached ??= { value: compute() };
    return cached.value;
  };
}

/**
 * Copies an object, and gives it members that are computed when they are first read. It reads no member of the object,
 * so one that is lazy already stays so.
 */
export function withLazy<T extends object, More>(object: T, members: { [K in keyof More]: () => More[K] }): T & More {
  const descriptors: PropertyDescriptorMap = Object.getOwnPropertyDescriptors(object);
  for (const [name, compute] of Object.entries<() => unknown>(members)) {
    let read = once(compute);
    const set = (value: unknown): void => {
      read = () => value;
    };
    descriptors[name] = { enumerable: true, get: () => read(), set };
  }
  return Object.defineProperties({}, descriptors) as T & More;
}
