import { MusterError } from "../../shared/error.ts";
import { serveMcp } from "../mcp/server.ts";

export type McpOptions = { home?: string; project?: string; agent?: string; only?: string };

export async function startMcp(options: McpOptions) {
  const own = process.env.MUSTER_AGENT || undefined;
  if (own && options.agent && options.agent !== own) {
    throw new MusterError("refused", "An agent cannot act as another. Leave out --agent.");
  }
  const id = options.agent ?? own;
  // Whatever such an agent starts itself has no more than the server that it was given.
  const only = process.env.MUSTER_ONLY_REPORTS ? "report_result" : options.only;
  await serveMcp(only, async () => {
    const [{ settingOf }, { openSession }] = await Promise.all([
      import("./setting.ts"),
      import("../mcp/session.ts"),
    ]);
    const { home, root } = settingOf(options);
    return openSession(
      home,
      root(),
      id ? { kind: "agent", id } : { kind: "outside", id: crypto.randomUUID(), pid: process.pid },
    );
  });
}
