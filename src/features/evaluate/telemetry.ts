// Describes where an evaluation was made. This is collected only on request, and what cannot be found is left out.
import { userInfo } from "node:os";
import type { Json } from "../../core/basics/json.js";
import type { Ports } from "../../core/ports.js";
import { createRedactor } from "../../core/redaction/redact.js";
import { readConfig } from "../../host/disk.js";
import { askGit } from "../../host/git/git.js";
import type { TelemetryRequest } from "./request.js";

/**
 * For each CI service: the variable that shows that it runs, then those of the run and the repository. No other is
 * read.
 */
const CI_SERVICES = {
  "github-actions": ["GITHUB_ACTIONS", "GITHUB_RUN_ID", "GITHUB_REPOSITORY"],
  "azure-pipelines": ["TF_BUILD", "BUILD_BUILDID", "BUILD_REPOSITORY_NAME"],
  "gitlab-ci": ["GITLAB_CI", "CI_PIPELINE_ID", "CI_PROJECT_PATH"],
  circleci: ["CIRCLECI", "CIRCLE_BUILD_NUM", "CIRCLE_PROJECT_REPONAME"],
} as const;

/** Gives a remote's address with no user, password, query or fragment. A password may itself hold `@` or `/`. */
export function bareRemote(remote: string): string {
  return remote.replace(/^((?:[\w+.-]+::)?[\w+.-]+:\/\/)?.*@/s, "$1").replace(/[?#].*/s, "");
}

function attempt<T>(find: () => T): T | undefined {
  try {
    return find();
  } catch {
    return undefined;
  }
}

export function telemetryOf(root: string, { manifest, cliVersion }: TelemetryRequest, { variables }: Ports): Json {
  const git = (...args: string[]) => askGit(root, ["--no-optional-locks", ...args], { timeout: 10_000 });
  function repository(): object {
    if (git("rev-parse", "--git-dir") === undefined) return { isRepo: false };
    const [changes, remote] = [git("status", "--porcelain"), git("config", "remote.origin.url")];
    return {
      isRepo: true,
      branch: git("symbolic-ref", "--short", "HEAD"),
      commitShort: git("rev-parse", "--short", "HEAD"),
      dirty: changes === undefined ? undefined : changes !== "",
      remoteOrigin: remote && bareRemote(remote),
    };
  }
  const [ci] = Object.entries(CI_SERVICES).flatMap(([provider, [sign, run, name]]) =>
    process.env[sign] ? [{ provider, runId: process.env[run], repository: process.env[name] }] : [],
  );
  const { name, version } = attempt(() => readConfig(manifest)) ?? {};
  const email = git("config", "user.email");
  const found = {
    collectedAt: new Date().toISOString(),
    host: { platform: process.platform, arch: process.arch, nodeVersion: process.version, cliVersion },
    user: { osUsername: attempt(() => userInfo().username), gitUserEmail: email },
    git: repository(),
    ci,
    package: name === undefined ? undefined : { name, version },
  };
  // The user's e-mail address was asked for, so it is not redacted.
  return createRedactor(variables, { allow: email ? [email] : [] }).json(JSON.parse(JSON.stringify(found)));
}
