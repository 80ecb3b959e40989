// As much of an MCP client as calling tools takes, because this repository has no packages to install.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** @typedef {Awaited<ReturnType<typeof connect>>} Muster */

/** @param {{ command: string, args: string[] }} server */
export async function connect({ command, args }) {
  const { stdin, stdout } = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(stdout)[Symbol.asyncIterator]();
  let id = 0;

  /** @param {object} message */
  const send = (message) => stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

  /** @param {string} method @param {object} params */
  async function request(method, params) {
    send({ id: ++id, method, params });
    for (;;) {
      const { value, done } = await lines.next();
      if (done) throw new Error("Muster's MCP server has ended.");
      const answer = JSON.parse(value);
      if (answer.error) throw new Error(answer.error.message);
      if (answer.id === id) return answer.result;
    }
  }

  const clientInfo = { name: "muster-demo", version: "1" };
  await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });

  return {
    /** @param {string} name @param {object} input */
    async call(name, input) {
      const result = await request("tools/call", { name, arguments: input });
      if (result.isError) throw new Error(result.content[0].text);
      return result.structuredContent;
    },
  };
}
