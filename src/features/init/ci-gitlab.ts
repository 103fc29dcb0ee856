// Writes the text of the GitLab CI jobs, for `init --ci gitlab`.
import { join } from "node:path";
import { shellWord } from "../../core/basics/text.js";
import { isFile, readUserText } from "../../host/disk.js";
import type { Layout } from "./ci-layout.js";
import { type CiSetup, commitLines, gateLines, indented, quoted, refreshLines } from "./ci-steps.js";

const MAIN_FILE = ".gitlab-ci.yml";

/** GitLab looks only at the last exit code of a block, unless the shell is told otherwise. */
const block = (lines: readonly string[]): string => `    - |\n${indented(6, ["set -e", ...lines])}`;

const enter = (folder: string): string => `cd "$CI_PROJECT_DIR"${folder === "." ? "" : `/${shellWord(folder)}`}`;

const orElse = (first: string, second: string): string => `\${${first}:-$${second}}`;

const PROPOSE = [
  'remote="$CI_SERVER_PROTOCOL://oauth2:$REPLAYGATE_PUSH_TOKEN@$CI_SERVER_HOST:$CI_SERVER_PORT/$CI_PROJECT_PATH.git"',
  ...commitLines('"$remote"'),
  'if [ -z "$REPLAYGATE_PUSH_TOKEN" ]; then echo "Set the variable REPLAYGATE_PUSH_TOKEN."; exit 1; fi',
  'git push --force "$remote" "HEAD:refs/heads/$BRANCH" \\',
  '  -o merge_request.create -o merge_request.remove_source_branch -o "merge_request.target=$CI_DEFAULT_BRANCH" \\',
  '  -o "merge_request.title=$title" -o "merge_request.description=$body"',
];

const ON_SCHEDULE = 'if: $CI_PIPELINE_SOURCE == "schedule" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH';

/** Node's image has Python, but nothing to install with. */
const INSTALLERS = ["apt-get update -qq", "apt-get install -qq python3-venv pipx"];

const pythonLines = ({ python, home }: Layout): string[] =>
  python ? [...INSTALLERS, enter(python.folder), ...python.lines, enter(home)] : [];

function jobs(layout: Layout): string {
  const { name, node, install, home, store } = layout;
  const variables = `    REPORTS: $CI_PROJECT_DIR/${name}-reports`;
  return `.${name}:
  image: node:${node}
  needs: []
  before_script:
${block([enter(install.folder), ...install.lines, ...(home === install.folder ? [] : [enter(home)])])}
  artifacts:
    when: always
    paths:
      - ${name}-reports/
    reports:
      junit: ${name}-reports/replaygate.xml

# Records what is stale and needs no key, then blocks what got worse or has no result. It works for forks.
${name}:
  extends: .${name}
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0" # --since and --base need the merge base
${variables}
  script:
    # The target branch goes by its commit, since a fork's clone does not have it by name.
${block([...pythonLines(layout), `BASE="${orElse("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA")}"`, ...gateLines(layout)])}

# Records what is stale or not measured yet and needs no key. It fails on a regression, and only tightens the baseline.
${name}-refresh:
  extends: .${name}
  timeout: 3h
  rules:
    - ${ON_SCHEDULE}
  variables:
${variables}
    STORE: ${quoted(store)}
  script:
${block([...pythonLines(layout), ...refreshLines(layout)])}

# The only job with a token, if that is scoped to this environment. It runs none of the project's code.
${name}-propose:
  image: node:${node}
  needs: [${name}-refresh]
  rules:
    - ${ON_SCHEDULE}
      when: always
  environment:
    name: replaygate
    action: prepare
  variables:
    BRANCH: ${name}-refresh
${variables}
    RUN_URL: $CI_PIPELINE_URL
    STORE: ${quoted(store)}
  before_script: []
  script:
${block(PROPOSE)}
`;
}

export function gitlabSetup(layout: Layout): CiSetup {
  const own = { path: `.gitlab/${layout.name}.gitlab-ci.yml`, text: jobs(layout) };
  const main = join(layout.top, MAIN_FILE);
  const isIncluded = !isFile(main) || readUserText(main).includes(own.path);
  return {
    files: isFile(main) ? [own] : [own, { path: MAIN_FILE, text: `include:\n  - local: ${own.path}\n` }],
    remarks: [
      ...(isIncluded
        ? []
        : [`Add "- local: ${own.path}" under "include:" in ${MAIN_FILE}. The jobs use the stage "test".`]),
      'In the project\'s settings, add a pipeline schedule, and a masked variable REPLAYGATE_PUSH_TOKEN for the environment "replaygate": an access token with write_repository.',
    ],
  };
}
