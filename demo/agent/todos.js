import { act, print, say } from "./screen.js";
import { read, run } from "./tools.js";

/** Gives each TODO a ticket, or a comment on the one that it has. @param {import("./mcp.js").Muster} muster */
export async function fileTodos(muster) {
  await say("I look for TODOs that the board does not know of.");
  const { output } = await act("Run", "git grep TODO src", () =>
    run("git", ["grep", "--no-color", "--no-column", "-n", "TODO:", "src"]),
  );
  const todos = [...output.matchAll(/^(.+?):(\d+):.*TODO: (.*)/gm)];
  for (const [, file, line, text = ""] of todos)
    print({ lead: `    ${file}:${line} `, leadStyle: "dim", text, isCode: true });
  /** @type {{ tickets: import("./build.js").Ticket[] }} */
  const { tickets } = await act("Board", "list the tickets", () => muster.call("list_tickets", {}));

  for (const [, file = "", line, name] of todos) {
    const ticketId = tickets.find(({ title }) => title === name)?.id;
    const text = `From the TODO at \`${file}:${line}\`.`;
    await say(`"${name}" ${ticketId ? "has a ticket already" : "has no ticket yet"}.`);
    await read(file);
    if (ticketId) await act("Board", "comment on it", () => muster.call("add_comment", { ticketId, text }));
    else {
      const ticket = { name, description: text, status: "ready", paths: [file] };
      await act("Board", "add the ticket", () => muster.call("create_ticket", ticket));
    }
  }
  await say("Each TODO has a ticket now. See the Board.", "bold");
}
