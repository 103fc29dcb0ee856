// The shell lines that the jobs of both services share. Whatever varies reaches them in a variable.
import type { Layout } from "./ci-layout.js";

export interface CiFile {
  /** From the top of the repository. */
  path: string;
  text: string;
}

export interface CiSetup {
  files: CiFile[];
  /** What is left to do in the service. */
  remarks: string[];
}

export const indented = (spaces: number, lines: readonly string[]): string =>
  lines.map((line) => " ".repeat(spaces) + line).join("\n");

/** A YAML scalar that is text, whatever it holds. */
export const quoted = (text: string): string => JSON.stringify(text);

const OUTPUTS = '  --output "$REPORTS/replaygate.xml" --output "$REPORTS/replaygate.html"';

const recordLine = ({ command }: Layout, flags: string): string =>
  `${command("record")} --only mutation,coverage ${flags} || recorded=$?`;

/** The scheduled job records twice, so a service must allow it well over twice this time. */
const TIME_LIMIT = "--max-minutes 60";

/** The gate runs even after a failed call, for its report. The job then fails whatever the gate says. */
export const gateLines = (layout: Layout): string[] => [
  "recorded=0",
  recordLine(layout, '--stale --since "$BASE"'),
  "# Add --attach outputs to put redacted inputs and outputs, and how they changed, into the reports.",
  `${layout.command("run")} --base "$BASE" --forbid-weakening \\`,
  OUTPUTS,
  'exit "$recorded"',
];

/** A call that fails must neither hide the verdict nor lose what the others recorded. */
export const refreshLines = (layout: Layout): string[] => [
  'mkdir -p "$REPORTS"',
  "recorded=0 gated=0",
  "# Record what the gate needs first, and then what is not measured yet. The next run goes on from there.",
  recordLine(layout, `--stale --since HEAD ${TIME_LIMIT}`),
  recordLine(layout, TIME_LIMIT),
  `${layout.command("run")} \\`,
  `${OUTPUTS} || gated=$?`,
  "# The baseline protects the tests of new code only once it has that code. Tightening accepts no loss.",
  `if [ "$gated" = 0 ]; then ${layout.command("run")} --update-baseline=tighten > /dev/null || gated=$?; fi`,
  'cd "$(git rev-parse --show-toplevel)"',
  'git --literal-pathspecs add --all -- "$STORE"',
  'git --literal-pathspecs diff --cached --binary --no-renames --relative="$STORE/" -- \\',
  '  "$STORE/recordings" "$STORE/baselines" "$STORE/history" > "$REPORTS/recordings.patch"',
  "status=$((gated ? gated : recorded))",
  'echo "$status" > "$REPORTS/status"',
  'exit "$status"',
];

/** Commits the recordings and the tightened baseline, and nothing outside the store. It sets `title` and `body`. */
export const commitLines = (remote: string): string[] => [
  'if [ ! -s "$REPORTS/recordings.patch" ]; then echo "There is no new recording."; exit 0; fi',
  `if git fetch --quiet ${remote} "refs/heads/$BRANCH" 2> /dev/null &&`,
  '  [ "$(git log -1 --format=%cn FETCH_HEAD)" != replaygate ]; then',
  `  echo "Someone has committed to $BRANCH. Merge or delete that branch."; exit 1`,
  "fi",
  'title="Refresh the recordings"',
  'if [ "$(cat "$REPORTS/status")" != 0 ]; then title="$title: THE GATE FAILS"; fi',
  'body="New mutation and coverage recordings. The baseline took only what got better. The report is at $RUN_URL"',
  'git apply --index --directory="$STORE" "$REPORTS/recordings.patch"',
  'git -c user.name=replaygate -c user.email=replaygate@noreply.invalid commit --quiet -m "$title"',
];
