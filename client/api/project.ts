import { createContext, useContext } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { api } from "./client.ts";
import { createFleet } from "./fleet.ts";

export const routes = api.projects[":project"];

export function createProject(id: string) {
  const param = { project: id };
  /** Names one of the project's rows in a route. */
  const at = (row: string) => ({ ...param, id: row });
  const fleet = createFleet(id);
  return {
    ...fleet,
    id,
    param,
    at,
    /** This project's entry in the list, or another's. */
    summary: (wanted = id) => fleet.projects()?.find((project) => project.id === wanted),
    /** The agent or run with this id, as a ticket's owner names it. */
    worker: (owner: string | null | undefined) => fleet.agents.get(owner) ?? fleet.runs.get(owner),
    /** The address of one of its screens. */
    href: (path: string) => `/p/${id}/${path}`,
    stopAgent: (agent: string) => answerOf(routes.agents[":id"].stop.$post({ param: at(agent) })),
    stopRun: (run: string) => answerOf(routes.runs[":id"].stop.$post({ param: at(run) })),
  };
}

export type Project = ReturnType<typeof createProject>;

export const ProjectContext = createContext<Project>();

export function useProject() {
  const project = useContext(ProjectContext);
  if (!project) throw new Error("This part of the page needs an open project.");
  return project;
}
