// A temporary Python project with an environment of its own.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { execute, project } from "./project.js";
import { REPO } from "./shared-data.js";

export const LIBRARIES = join(homedir(), ".cache/replaygate/test-pytest@9.2.0");

async function succeed(program, args, cwd) {
  const { code, stdout, stderr } = await execute(program, args, { cwd });
  assert.equal(code, 0, stdout + stderr);
  return stdout.trim();
}

/** A project whose `.venv` has pytest and no pip, and an editable install of the project. */
export async function pythonProject(t, files = {}, { pytest = true, ...options } = {}) {
  const p = project(t, files, { name: "c# [1]", linked: false, ...options });
  p.env = { VIRTUAL_ENV: "", PYTHONDONTWRITEBYTECODE: "" };
  p.bin = join(REPO, "dist/bin.js");
  const requirements = join(REPO, "fixtures/python/requirements.txt");
  if (!existsSync(join(LIBRARIES, "pytest")))
    await succeed("python3", ["-m", "pip", "install", "--quiet", "--target", LIBRARIES, "-r", requirements]);
  await succeed("python3", ["-m", "venv", "--without-pip", ".venv"], p.root);
  const [version] = readdirSync(p.path(".venv/lib"));
  p.site = `.venv/lib/${version}/site-packages`;
  p.write({ [`${p.site}/editable.pth`]: [p.path("src"), ...(pytest ? [LIBRARIES] : [])].join("\n") });
  return p;
}
