// Writes the text of the GitHub Actions workflows, for `init --ci github`.
import type { Layout } from "./ci-layout.js";
import { type CiSetup, commitLines, gateLines, indented, quoted, refreshLines } from "./ci-steps.js";

const expression = (text: string): string => `\${{ ${text} }}`;
const REPORTS = `${expression("runner.temp")}/replaygate`;

function script(folder: string, lines: readonly string[]): string {
  const where = folder === "." ? [] : [`working-directory: ${quoted(folder)}`];
  return indented(8, [...where, "run: |", ...lines.map((line) => `  ${line}`)]);
}

const setUp = ({ node, install }: Layout): string => `      - uses: actions/setup-node@v6
        with:
          node-version: ${node}
      - name: Install
${script(install.folder, install.lines)}`;

const setUpPython = ({ python }: Layout): string =>
  python ? `\n      - name: Install the Python project\n${script(python.folder, python.lines)}` : "";

const KEEP_REPORTS = `      - uses: actions/upload-artifact@v7
        if: ${expression("!cancelled()")}
        with:
          name: replaygate
          path: ${REPORTS}
          overwrite: true`;

const gate = (
  layout: Layout,
): string => `# Records what is stale and needs no key, then blocks what got worse or has no result. It works for forks.
name: ${layout.name}

on: pull_request

permissions:
  contents: read

jobs:
  ${layout.name}:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # --since and --base need the merge base
          persist-credentials: false
${setUp(layout)}${setUpPython(layout)}
      - name: Gate
        env:
          BASE: origin/${expression("github.base_ref")}
          REPORTS: ${REPORTS}
${script(layout.home, gateLines(layout))}
${KEEP_REPORTS}
`;

const PROPOSE = [
  ...commitLines("origin"),
  'git push --force origin "HEAD:refs/heads/$BRANCH"',
  `number=$(gh pr list --head "$BRANCH" --json number,isCrossRepository \\`,
  `  --jq 'map(select(.isCrossRepository | not))[0].number // empty')`,
  'if [ -n "$number" ]; then',
  '  gh pr edit "$number" --title "$title" --body "$body"',
  "else",
  '  gh pr create --head "$BRANCH" --base "$GITHUB_REF_NAME" --title "$title" --body "$body"',
  "fi",
];

const refresh = (
  layout: Layout,
): string => `# Records what is stale or not measured yet and needs no key, and proposes it. It fails on a regression, and only tightens the baseline.
name: ${layout.name}-refresh

on:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: ${layout.name}-refresh

env:
  STORE: ${quoted(layout.store)}

jobs:
  refresh:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
${setUp(layout)}${setUpPython(layout)}
      - name: Record, and gate
        env:
          REPORTS: ${REPORTS}
${script(layout.home, refreshLines(layout))}
${KEEP_REPORTS}

  # The only job that may write. It runs none of the project's code.
  propose:
    needs: refresh
    if: ${expression("!cancelled()")}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          name: replaygate
          path: ${REPORTS}
      - name: Open or update the pull request
        env:
          BRANCH: ${layout.name}-refresh
          GH_TOKEN: ${expression("github.token")}
          REPORTS: ${REPORTS}
          RUN_URL: ${expression("github.server_url")}/${expression("github.repository")}/actions/runs/${expression("github.run_id")}
${script(".", PROPOSE)}
`;

export const githubSetup = (layout: Layout): CiSetup => ({
  files: [
    { path: `.github/workflows/${layout.name}.yml`, text: gate(layout) },
    { path: `.github/workflows/${layout.name}-refresh.yml`, text: refresh(layout) },
  ],
  remarks: [
    `In the repository's settings, require the check "${layout.name}", and allow GitHub Actions to create pull requests.`,
  ],
});
