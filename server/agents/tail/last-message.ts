import { readFile } from "node:fs/promises";
import type { Provider } from "../../../shared/provider.ts";
import { withoutControls } from "../../../shared/text.ts";
import { readLastMessage } from "../../providers/conversation.ts";
import { reportsFile } from "../launch.ts";
import type { Project } from "../project.ts";
import type { AgentRow } from "../queries.ts";
import { HookReports } from "../status/hook-reports.ts";

/** What the model said last: as a hook has written it beside the reports, or else as the transcript has it. */
export async function lastMessageOf(project: Project, provider: Provider, { id, cwd, session }: AgentRow) {
  const reports = reportsFile(project.home, id);
  async function fromTranscript() {
    const hooks = new HookReports(reports);
    hooks.read();
    const env = await project.environment();
    return readLastMessage(provider, { id, cwd, env, reported: hooks.fields, session: session ?? undefined });
  }
  // The screen is still there to go by.
  const message = await readFile(`${reports}.message`, "utf8")
    .catch(fromTranscript)
    .catch(() => undefined);
  return message && withoutControls(message).trim();
}
