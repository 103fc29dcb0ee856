// Scores generated tests, as `score --filter` does.
import { type ScoreResult, scoreRows } from "../../features/score/scorer.js";
import type { ScoreRequest } from "../score-request.js";
import type { JobContext } from "./job.js";

/** One at a time, so that `--max-jobs` bounds what runs. */
export async function scoreSubmission(
  { rows, unfence }: ScoreRequest,
  { settings }: JobContext,
): Promise<{ results: ScoreResult[] }> {
  return { results: await scoreRows(rows, { unfence, isolation: settings.isolation, concurrency: 1 }) };
}
