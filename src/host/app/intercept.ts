// Puts a hook in place of a built-in function or class. Outside any surroundings the hook only passes the call on.
import { current, isUntouched, outside, type Surroundings } from "./surroundings.js";

/** A function that is running. The frames below it on the stack are those of its caller. */
export type Entry = (...args: never[]) => unknown;

export interface Intercepted {
  args: unknown[];
  isNew: boolean;
  entry: Entry;
  /** Calls the built-in, with the same arguments or with others. */
  proceed(args?: unknown[]): unknown;
}

type BuiltIn = (...args: unknown[]) => unknown;

/** A proxy keeps the built-in's name, properties and prototype. What this version of Node lacks is left alone. */
export function intercept(
  owner: object,
  key: string,
  handle: (surroundings: Surroundings, call: Intercepted) => unknown,
): void {
  const builtIn: unknown = Reflect.get(owner, key);
  if (typeof builtIn !== "function") return;
  function apply(target: BuiltIn, self: unknown, args: unknown[]): unknown {
    const surroundings = current();
    if (isUntouched(surroundings)) return Reflect.apply(target, self, args);
    const proceed = (given = args): unknown => Reflect.apply(target, self, given);
    return handle(surroundings, { args, isNew: false, entry: apply, proceed });
  }
  function construct(target: BuiltIn, args: unknown[], made: object): object {
    const surroundings = current();
    const proceed = (given = args): object =>
      Reflect.construct(target, given, made === hook ? target : (made as Entry));
    if (isUntouched(surroundings)) return proceed();
    return handle(surroundings, { args, isNew: true, entry: construct, proceed }) as object;
  }
  const hook: BuiltIn = new Proxy(builtIn as BuiltIn, { apply, construct });
  const enumerable = Object.prototype.propertyIsEnumerable.call(owner, key);
  Reflect.defineProperty(owner, key, { value: hook, writable: true, configurable: true, enumerable });
  if (builtIn.prototype?.constructor === builtIn) Reflect.set(builtIn.prototype, "constructor", hook);
}

/** This is `outside` for code that also runs where no app does. On Node 20, `outside` slows every later promise. */
export const unobserved = <T>(action: () => T): T => (isUntouched(current()) ? action() : outside(action));

/** Makes the error that the app gets in place of what was refused or hidden. */
export const systemError = (code: string, message: string, more: object = {}): Error =>
  Object.assign(new Error(`${code}: ${message}`), { code, ...more });
