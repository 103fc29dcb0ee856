/** Stands in for a method. `proceed` calls the real one, with the same arguments unless it is given others. */
type Replacement<Self, Args> = (self: Self, args: Args, proceed: (args?: Args) => unknown) => unknown;

/** Replaces a method with a proxy, which keeps its name and the symbols that `util.promisify` looks for. */
export function replaceMethod<Self extends object, Args extends unknown[] = unknown[]>(
  holder: Self,
  name: string,
  replacement: Replacement<Self, Args>,
): void {
  const apply = (real: () => unknown, self: Self, args: Args) =>
    replacement(self, args, (given = args) => Reflect.apply(real, self, given));
  Reflect.set(holder, name, new Proxy(Reflect.get(holder, name) as () => unknown, { apply }));
}
