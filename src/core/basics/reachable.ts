/** Gives the starting items and all that they lead to, directly or through others, with the nearest first. */
export function reachable<T>(starts: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const reached = new Set(starts);
  for (const item of reached) for (const each of next(item)) reached.add(each);
  return reached;
}
