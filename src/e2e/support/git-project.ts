// A temporary project in a real git repository.
import { spawnSync } from "node:child_process";
import { project } from "./project.js";

const ISOLATED = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_SYSTEM: "/dev/null" };
const AUTHOR = ["-c", "user.name=test", "-c", "user.email=test@example.test"];

export function gitIn(cwd) {
  return (args, expected = 0) => {
    const words = Array.isArray(args) ? args : args.split(" ");
    const env = { ...process.env, ...ISOLATED };
    const { status, stdout, stderr } = spawnSync("git", [...AUTHOR, ...words], { cwd, env, encoding: "utf8" });
    if (status !== expected) throw new Error(`git ${args}: exit ${status}\n${stdout}${stderr}`);
    return stdout.trim();
  };
}

export function withGit(app) {
  const git = gitIn(app.root);
  app.write({ ".gitignore": "node_modules\n" });
  git("init --quiet --initial-branch=main");
  function commit() {
    git("add --all");
    git("commit --quiet --allow-empty --message=change");
  }
  return Object.assign(app, { git, commit });
}

export const gitProject = (t, files, options = {}) => withGit(project(t, files, options));
