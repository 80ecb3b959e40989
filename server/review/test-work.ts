import { execa } from "execa";
import { writeFiles } from "../../e2e/fixtures/files.ts";
import type { Muster } from "../../e2e/fixtures/muster.ts";

/** A trusted config, and what a person would do in the project by hand. */
export async function projectWith(muster: Muster, config: object) {
  writeFiles(muster.project, { ".muster/config.json": config });
  await muster.json("trust", "--yes");
  const sh = async (script: string, cwd = muster.project) =>
    (await execa("sh", ["-ec", script], { cwd, env: muster.env, extendEnv: false })).stdout;
  return {
    sh,
    /** Commits what `script` does on a new branch, and returns to the branch that was open. */
    branch: (name: string, script: string) =>
      sh(
        `git switch -qc ${name}; ${script}; git add -A -- . ':!.muster'; git commit -qm "Work on ${name}"; git switch -q -`,
      ),
  };
}
