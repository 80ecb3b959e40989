import type { Agent } from "../../shared/agent.ts";
import { isActive } from "../../shared/run.ts";
import type { Project } from "../api/project.ts";
import { tileOf } from "./tiles.ts";

/** Muster's own commands that have nothing more to show: those that passed, and checks that were stopped or run again. */
function spentCommands(agents: Agent[]) {
  const own = agents
    .filter(({ purpose }) => purpose && purpose !== "command")
    .sort((a, b) => a.startedAt - b.startedAt);
  const latest = new Map(own.map(({ name, id }) => [name, id]));
  const isSuperseded = ({ id, name, state }: Agent) => state === "stopped" || latest.get(name) !== id;
  return own.filter(
    (agent) =>
      !agent.alive && (agent.state === "finished" || (agent.purpose === "check" && isSuperseded(agent))),
  );
}

/** The reviewers of runs that have ended, but for one that needs a person. A run that also builds keeps its first tile. */
function spentReviewers(project: Project) {
  const ofReviews = project.agents.plain().filter((agent) => {
    const run = project.runs.peek(agent.run);
    return run?.reviews && !isActive(run) && (run.reviews === "only" || tileOf(agent) !== run.id);
  });
  const inNeed = new Set(project.attention.map(({ agent }) => agent));
  const needy = new Set(ofReviews.filter(({ id }) => inNeed.has(id)).map(tileOf));
  return ofReviews.filter((agent) => !needy.has(tileOf(agent)));
}

/** A wave's row needs its tile only while its run is at work or has gone wrong. A request speaks for its ended run. */
const spentErrands = (project: Project) =>
  project.agents.plain().filter((agent) => {
    const run = project.runs.peek(agent.run);
    return run?.request ? !isActive(run) : run?.wave && run.state === "succeeded";
  });

/** The tiles that leave the wall and the sidebar by themselves. */
export const spentTiles = (project: Project) =>
  new Set(
    [...spentCommands(project.agents.plain()), ...spentReviewers(project), ...spentErrands(project)].map(
      tileOf,
    ),
  );
