import { strict as assert } from "node:assert";
import { until } from "../bench/until.ts";
import { isAlive } from "../fixtures/census.ts";
import { AGENTS, type Stage } from "./stage.ts";

type Row = { id: string; ticket: string; pid: number | null; state: string };

/** The lone agents. Each holds a ticket and prints for ever, from a command that a hang-up does not end. */
export async function createAgents({ rows, call, count, muster }: Stage) {
  const prompt = `[[sh trap "" HUP; seq 1100; while test -d ${muster.root}; do date +"at %s"; sleep 1; done]]`;
  const newTicket = (_: unknown, at: number) =>
    call("POST", "/tickets", { title: `Place ${at}`, status: "ready" });
  const tickets = (await Promise.all(Array.from({ length: AGENTS }, newTicket))).map(({ id }) => id);
  const live = () => rows<Row>("select id, ticket, pid, state from agents where alive and run is null");
  let standing: Row[] = [];

  async function fill() {
    const taken = live().map(({ ticket }) => ticket);
    const free = tickets.filter((ticket) => !taken.includes(ticket));
    await Promise.all(
      free.map((ticket) =>
        call("POST", "/agents", { provider: "scripted", name: `Agent ${count("agents")}`, ticket, prompt }),
      ),
    );
    await until("the agents to start", () => live().every(({ pid }) => pid !== null));
    standing = live();
    assert.equal(standing.length, AGENTS, "An agent has ended as it started.");
  }

  return {
    fill,
    /** Stops the agent on that place. Once that is asked for, it may end whether or not the answer comes. */
    async stop(place: number) {
      const agent = standing.find(({ ticket }) => ticket === tickets[place]);
      standing = standing.filter((other) => other !== agent);
      await call("POST", `/agents/${agent?.id}/stop`);
    },
    /** After the loss of the host all are interrupted. After any other kill they are the same processes. */
    async check(isHostLost: boolean) {
      const ending = `select id from agents where alive and run is null and (? or stopped_by is not null)`;
      await until("ended agents to be seen as ended", () => rows(ending, Number(isHostLost)).length === 0);
      for (const { id, pid, ticket } of standing) {
        const [now] = rows<Row & { owner: string | null }>(
          "select state, pid, (select owner from tickets where id = ?) as owner from agents where id = ?",
          ticket,
          id,
        );
        assert.deepEqual(
          { ...now, isAlive: isAlive(pid) },
          isHostLost
            ? { state: "interrupted", pid, owner: null, isAlive: false }
            : { state: "working", pid, owner: id, isAlive: true },
        );
      }
    },
  };
}
