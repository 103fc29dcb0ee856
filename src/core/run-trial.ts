// Runs one trial of a case: it gathers the evidence, and evaluates each assertion on it.
import { leafChecks, type NamedAssertion, type Scope } from "./assertion.js";
import { isThenable } from "./basics/concurrency.js";
import { canonical } from "./basics/json.js";
import { memoize } from "./basics/memo.js";
import type { Play, Shared } from "./call.js";
import { evaluate, type Gathered } from "./evaluate.js";
import type { Plan, PlannedCase } from "./plan.js";
import { createPlayer, type Player, recordHint } from "./play.js";
import { type Answer, recordedHash, withEarlierInputs } from "./redaction/cleaning.js";
import type { Session } from "./session.js";
import { type TrialKey, trialSlot } from "./trials.js";
import { isUnevaluable, type Verdict } from "./verdict.js";

/** An assertion's verdict in one trial, with a hash of the recordings that it rests on. */
export interface Evaluation {
  verdict: Verdict;
  recorded: string | undefined;
}

export interface Trial<S extends Gathered<object> = Gathered<object>> {
  scope: Scope;
  gathered: S;
  /** There is one evaluation for each assertion, in their order. */
  evaluations: Evaluation[];
}

function sharedBy({ name, cases, redactor }: Plan, session: Session): Shared {
  const shared = session.bySuite.get(name) ?? {
    cases: cases.map(({ id }) => id),
    playFor: memoize((id) => createPlayer(session, { suite: name, case: id }, redactor, "").play),
  };
  session.bySuite.set(name, shared);
  return shared;
}

/** Gives a case's player, and the scope of each of its trials. They share the player, and each has its own slots. */
export function startCase(
  plan: Plan,
  planned: PlannedCase,
  session: Session,
): { player: Player; scopeOf(trialKey: TrialKey): Scope } {
  const { id, identity, content, recordedAs } = planned;
  const { redactor, judge, prices, timeout, howToRecord = recordHint(id) } = plan;
  const player = createPlayer(
    session,
    { suite: plan.name, case: id, identity, content, recordedAs },
    redactor,
    howToRecord,
    prices,
  );
  const code = plan.codeOf?.bind(plan, planned);
  function scopeOf(trialKey: TrialKey): Scope {
    const play: Play = (call) => player.play({ ...call, trialKey, slot: trialSlot(trialKey, call.slot) });
    return {
      play,
      stored: player,
      shared: sharedBy(plan, session),
      case: id,
      trialKey,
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

/** A budget, such as `maxTokens`, is the only rule that reads what is stored beside the output and not the output. */
const isBudget = (named: NamedAssertion<object>): boolean =>
  leafChecks(named).some(({ assertion }) => assertion.reads === "stored" && assertion.kind === "rule");

/** The hash covers the output, the answers of the judges that the assertion asked, and for a budget the usage. */
function evaluateWithHash(
  named: NamedAssertion<object>,
  gathered: Gathered<object>,
  scope: Scope,
): Evaluation | Promise<Evaluation> {
  const { digest } = gathered;
  const facts = digest && isBudget(named) ? [canonical(gathered.usage?.() ?? {})] : [];
  const answers: Answer[] = [];
  const noting: Scope = {
    ...scope,
    async play(call) {
      const played = await scope.play(withEarlierInputs(call, gathered.sameAs));
      if (!isUnevaluable(played)) answers.push({ ...played, slot: call.slot });
      return played;
    },
  };
  const withHash = (verdict: Verdict): Evaluation => ({
    verdict,
    recorded: gathered.isReplayed ? digest : digest && recordedHash(scope.ports, digest, answers, facts),
  });
  const verdict = evaluate(named, gathered, digest ? noting : scope);
  return isThenable(verdict) ? verdict.then(withHash) : withHash(verdict);
}

export async function runTrial<S extends Gathered<object>>(
  planned: PlannedCase<object, S>,
  named: NamedAssertion<object>[],
  scope: Scope,
): Promise<Trial<S>> {
  const gathered = await planned.gather(scope, named);
  const evaluations = named.map((each) => evaluateWithHash(each, gathered, scope));
  return {
    scope,
    gathered,
    evaluations: evaluations.some(isThenable) ? await Promise.all(evaluations) : (evaluations as Evaluation[]),
  };
}
