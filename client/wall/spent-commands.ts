import type { Agent } from "../../shared/agent.ts";

/** Muster's own commands that have nothing more to show: those that passed, and checks that were stopped or run again. */
export function spentCommands(agents: Agent[]) {
  const own = agents
    .filter(({ purpose }) => purpose && purpose !== "command")
    .sort((a, b) => a.startedAt - b.startedAt);
  const latest = new Map(own.map(({ name, id }) => [name, id]));
  const isSuperseded = ({ id, name, state }: Agent) => state === "stopped" || latest.get(name) !== id;
  const spent = own.filter(
    (agent) =>
      !agent.alive && (agent.state === "finished" || (agent.purpose === "check" && isSuperseded(agent))),
  );
  return new Set(spent.map(({ id }) => id));
}
