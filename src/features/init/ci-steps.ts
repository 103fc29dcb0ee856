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
  'cd "$(git rev-parse --show-toplevel)"',
  'git --literal-pathspecs add --all -- "$STORE"',
  'git diff --cached --binary --no-renames --relative="$STORE/recordings/" > "$REPORTS/recordings.patch"',
  "status=$((gated ? gated : recorded))",
  'echo "$status" > "$REPORTS/status"',
  'exit "$status"',
];

/** Commits the recordings and nothing else, so no baseline can change. It sets `title` and `body`. */
export const commitLines = (remote: string): string[] => [
  'if [ ! -s "$REPORTS/recordings.patch" ]; then echo "There is no new recording."; exit 0; fi',
  `if git fetch --quiet ${remote} "refs/heads/$BRANCH" 2> /dev/null &&`,
  '  [ "$(git log -1 --format=%cn FETCH_HEAD)" != replaygate ]; then',
  `  echo "Someone has committed to $BRANCH. Merge or delete that branch."; exit 1`,
  "fi",
  'title="Refresh the recordings"',
  'if [ "$(cat "$REPORTS/status")" != 0 ]; then title="$title: THE GATE FAILS"; fi',
  'body="New mutation and coverage recordings. No result was accepted. The report is at $RUN_URL"',
  'git apply --index --directory="$STORE/recordings" "$REPORTS/recordings.patch"',
  'git -c user.name=replaygate -c user.email=replaygate@noreply.invalid commit --quiet -m "$title"',
];
