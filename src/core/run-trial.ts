// Runs one trial of a case: it gathers the evidence, and evaluates each assertion on it.
import { checksOf, type Placed, type Scope } from "./assertion.js";
import { isThenable } from "./basics/concurrency.js";
import { canonical } from "./basics/json.js";
import type { Play } from "./call.js";
import { evaluate, type Subject } from "./evaluate.js";
import type { Plan, PlannedCase } from "./plan.js";
import { createPlayer, type Player, recordHint } from "./play.js";
import { type Answer, recordedHash, withEarlierInputs } from "./redaction/cleaning.js";
import type { Session } from "./session.js";
import { slotIn, type Take } from "./trials.js";
import { isUnevaluable, type Verdict } from "./verdict.js";

/** An assertion's verdict in one trial, with a hash of the recordings that it rests on. */
export interface Outcome {
  verdict: Verdict;
  recorded: string | undefined;
}

export interface Trial<S extends Subject<object> = Subject<object>> {
  scope: Scope;
  subject: S;
  /** There is one outcome for each assertion, in their order. */
  outcomes: Outcome[];
}

/** Gives a case's player, and the scope of each of its trials. They share the player, and each has its own slots. */
export function startCase(
  plan: Plan,
  planned: PlannedCase,
  session: Session,
): { player: Player; scopeOf(take: Take): Scope } {
  const { id, identity, recordedAs } = planned;
  const { redactor, judge, prices, timeout, howToRecord = recordHint(id) } = plan;
  const player = createPlayer(
    session,
    { suite: plan.name, case: id, identity, recordedAs },
    redactor,
    howToRecord,
    prices,
  );
  const code = plan.codeOf?.bind(plan, planned);
  function scopeOf(take: Take): Scope {
    const play: Play = (call) => player.play({ ...call, take, slot: slotIn(take, call.slot) });
    return {
      play,
      case: id,
      take,
      ports: session.ports,
      redactor,
      judge,
      prices,
      timeout,
      howToRecord,
      ...(code && { code }),
    };
  }
  return { player, scopeOf };
}

const isBudget = (placed: Placed<object>): boolean =>
  checksOf(placed).some(({ assertion }) => assertion.reads === "stored" && assertion.kind === "rule");

/** The hash covers the output, the answers of the judges that the assertion asked, and for a budget the usage. */
function outcomeOf(placed: Placed<object>, subject: Subject<object>, scope: Scope): Outcome | Promise<Outcome> {
  const { digest } = subject;
  const facts = digest && isBudget(placed) ? [canonical(subject.usage?.() ?? {})] : [];
  const answers: Answer[] = [];
  const play: Play = async (call) => {
    const played = await scope.play(withEarlierInputs(call, subject.sameAs));
    if (!isUnevaluable(played)) answers.push({ ...played, slot: call.slot });
    return played;
  };
  const withHash = (verdict: Verdict): Outcome => ({
    verdict,
    recorded: digest && recordedHash(scope.ports, digest, answers, facts),
  });
  const verdict = evaluate(placed, subject, digest ? { ...scope, play } : scope);
  return isThenable(verdict) ? verdict.then(withHash) : withHash(verdict);
}

export async function runTrial<S extends Subject<object>>(
  planned: PlannedCase<object, S>,
  placed: Placed<object>[],
  scope: Scope,
): Promise<Trial<S>> {
  const subject = await planned.gather(scope, placed);
  const outcomes = placed.map((each) => outcomeOf(each, subject, scope));
  return {
    scope,
    subject,
    outcomes: outcomes.some(isThenable) ? await Promise.all(outcomes) : (outcomes as Outcome[]),
  };
}
