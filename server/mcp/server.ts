import { once } from "node:events";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { jsonSchemaValidator as Validator } from "@modelcontextprotocol/sdk/validation";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { version } from "../../package.json";
import { MusterError, messageOf, parse } from "../../shared/error.ts";
import type { Fields } from "../../shared/record.ts";
import type { Session } from "./session.ts";
import { listTools } from "./tool-list.ts";
import { INSTRUCTIONS, TOOLS, type ToolName } from "./tools.ts";

const answer = (structuredContent: Fields) => ({
  structuredContent,
  content: [{ type: "text", text: JSON.stringify(structuredContent) }],
});

/** The SDK's own, but made when it is needed, which is only for a question to the user. */
const jsonSchemaValidator: Validator = {
  getValidator: (schema) => new AjvJsonSchemaValidator().getValidator(schema),
};

/** A CLI ends its servers in any of these ways. The SDK closes by itself at a message of over 10 MB. */
const hangUp = (server: Server) =>
  Promise.race([
    new Promise<void>((resolve) => {
      server.onclose = resolve;
    }),
    once(process.stdin, "end"),
    once(process.stdout, "error"),
    ...["SIGINT", "SIGTERM", "SIGHUP"].map((name) => once(process, name)),
  ]);

/** Serves the record on stdio until the agent hangs up. With `only`, that is the one tool. */
export async function serveMcp(only: string | undefined, open: () => Promise<Session>) {
  const isTool = (name: string): name is ToolName => Object.hasOwn(TOOLS, name) && name === (only ?? name);
  const server = new Server(
    { name: "muster", version },
    { capabilities: { tools: {} }, instructions: only ? undefined : INSTRUCTIONS, jsonSchemaValidator },
  );
  let lastCall: Promise<unknown> = Promise.resolve();
  let session: Session | undefined;

  /** The record is opened by the first call: a CLI waits for the list of tools, and many agents call none. */
  async function call(name: string, given: Fields, signal: AbortSignal) {
    if (!isTool(name))
      throw new MusterError("not-found", `There is no tool "${name}". Use one from tools/list.`);
    // Gemini CLI offers its model this field on every tool, for its own scheduler, and passes it on.
    const { wait_for_previous: _order, ...input } = given;
    const parsed = parse(TOOLS[name].input, input, `The input of ${name}`);
    session ??= await open();
    return session.call(name, parsed, signal);
  }

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: listTools().filter(({ name }) => isTool(name)),
  }));
  // In turn, so that a call sees the ones before it, and only one at a time tries for the write lock.
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) => {
    const answered = lastCall
      .then(() => call(params.name, params.arguments ?? {}, signal))
      .then(answer, (error) => ({ ...answer({ error: messageOf(error) }), isError: true }));
    lastCall = answered;
    return answered;
  });

  await server.connect(new StdioServerTransport());
  // A reader that has left is no reason to die with claims in hand.
  process.stdout.on("error", () => {});
  await hangUp(server);
  process.stdin.destroy();
  await lastCall;
  await session?.end();
}
