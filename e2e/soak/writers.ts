import { strict as assert } from "node:assert";
import type { Kill } from "./kills.ts";
import type { Ledger } from "./ledger.ts";
import type { Stage } from "./stage.ts";
import type { Tabs } from "./tabs.ts";

/** `cutBy` lists the kills that may fail its writes. Nothing else may. */
export type Writer = { writes: number; cutBy: Kill[]; write(turn: number): Promise<void> };

/** An agent in a bare terminal: an MCP process of its own, which holds a claim. */
export async function startOutsider(stage: Stage) {
  const [client, { id }] = await Promise.all([
    stage.muster.mcp(),
    stage.call("POST", "/tickets", { title: `Outsider ${stage.count("MCP clients")}`, status: "ready" }),
  ]);
  async function call(name: string, args: Record<string, unknown>) {
    const { isError, content } = await client.callTool({ name, arguments: args });
    assert(!isError, `${name} was refused: ${JSON.stringify(content)}`);
  }
  await call("claim_ticket", { id });
  return { call, ticket: id, close: () => client.close() };
}

export type Outsider = Awaited<ReturnType<typeof startOutsider>>;

export function writersOf({ call, muster }: Stage, ledger: Ledger, tabs: Tabs, outsider: Outsider): Writer[] {
  const { note, shared } = ledger;
  return [
    { writes: 2, cutBy: ["server", "both", "tabs"], write: () => note("page", "ticket", tabs.addTicket) },
    {
      writes: 8,
      cutBy: ["server", "both"],
      write: (turn) =>
        turn % 4
          ? note("API", "assignee", (assignee) => call("PATCH", `/tickets/${shared}`, { assignee }))
          : note("API", "ticket", (title) => call("POST", "/tickets", { title })),
    },
    {
      writes: 1,
      cutBy: [],
      write: () =>
        note("CLI", "description", (text) => muster.json("ticket", "edit", shared, "--description", text)),
    },
    {
      writes: 8,
      cutBy: ["mcp"],
      write: (turn) =>
        turn % 4
          ? note("MCP", "comment", (text) =>
              outsider.call("add_comment", { ticketId: outsider.ticket, text }),
            )
          : note("MCP", "ticket", (name) => outsider.call("create_ticket", { name })),
    },
  ];
}
