import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";

/** Lets the person change a message in the editor that git uses. */
export async function editMessage(draft: string) {
  const folder = mkdtempSync(join(tmpdir(), "muster-message-"));
  const file = join(folder, "COMMIT_EDITMSG");
  try {
    writeFileSync(file, `${draft}\n`);
    const { stdout: editor } = await execa("git", ["var", "GIT_EDITOR"]);
    await execa("sh", ["-c", `${editor} "$0"`, file], { stdio: "inherit" });
    return readFileSync(file, "utf8");
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
