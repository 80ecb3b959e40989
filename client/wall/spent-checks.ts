import type { Agent } from "../../shared/agent.ts";

/** The checks that have nothing more to show: passed, stopped, or run again since. Their verdicts still open them. */
export function spentChecks(agents: Agent[]) {
  const checks = agents
    .filter(({ purpose }) => purpose === "check")
    .sort((a, b) => a.startedAt - b.startedAt);
  const latest = new Map(checks.map(({ name, id }) => [name, id]));
  const spent = checks.filter(
    ({ id, name, alive, state }) =>
      !alive && (state === "finished" || state === "stopped" || latest.get(name) !== id),
  );
  return new Set(spent.map(({ id }) => id));
}
