// Which arms of `#if` are read.

export interface Conditions {
  /** Takes each line that starts with `#`. */
  meet(line: string): void;
  isOff(): boolean;
  arm(): number;
}

/** With no symbol defined. What is no expression is false. */
function holds(condition: string): boolean {
  let rest = condition.replace(/\w+/g, (word) => (word === "true" ? "1" : "0")).replace(/\s/g, "");
  const STEPS: [RegExp, (found: string) => boolean][] = [
    [/\([01]\)|![01]/, (found) => found === "(1)" || found === "!0"],
    [/[01][=!]=[01]/, (found) => (found[0] === found[3]) === (found[1] === "=")],
    [/[01]&&[01]/, (found) => found === "1&&1"],
    [/[01]\|\|[01]/, (found) => found !== "0||0"],
  ];
  for (;;) {
    const step = STEPS.find(([pattern]) => pattern.test(rest));
    if (!step) return rest === "1";
    rest = rest.replace(step[0], (found) => (step[1](found) ? "1" : "0"));
  }
}

/** With `readsAll`, only an arm that no build can take is off. */
export function conditions(readsAll: boolean): Conditions {
  const open: { arm: number; isOff: boolean; isTaken: boolean }[] = [];
  let arms = 0;
  return {
    meet(line) {
      const [, directive, written = ""] = /^#\s*(if|elif|else|endif)\b([^/]{0,500})/.exec(line) ?? [];
      if (directive === undefined) return;
      const isTaken = directive !== "if" && (open.pop()?.isTaken ?? false);
      if (directive === "endif") return;
      const condition = directive === "else" ? "true" : written;
      const isOpen = readsAll && /\b(?!true\b|false\b)\w/.test(condition);
      const isTrue = !isOpen && holds(condition);
      const isOff = (open.at(-1)?.isOff ?? false) || isTaken || !(isOpen || isTrue);
      open.push({ arm: ++arms, isOff, isTaken: isTaken || isTrue });
    },
    isOff: () => open.at(-1)?.isOff ?? false,
    arm: () => open.at(-1)?.arm ?? 0,
  };
}
