import { useMatch, useNavigate } from "@solidjs/router";
import { answerOf } from "../../shared/answer.ts";
import type { Attention, Finish } from "../../shared/attention.ts";
import { type Project, routes } from "../api/project.ts";
import { tilePath } from "../wall/tile-path.ts";
import type { WallState } from "../wall/wall.ts";
import { wavePath } from "../waves/flight/address.ts";

export type Item = Attention | Finish;

export const dismiss = ({ project, agent, run, proposal, wave, row, request }: Attention) =>
  answerOf(routes.dismiss.$post({ param: { project }, json: { agent, run, proposal, wave, row, request } }));

export function addressOf({ project, agent, run, proposal, ticket, wave, row, request }: Item) {
  if (request) return `/p/${project}/intake/${request}`;
  if (wave && !agent && !run) return `/p/${project}/${wavePath(wave, row)}`;
  if (proposal) return `/p/${project}/board/${ticket ?? proposal}`;
  if (agent) return `/p/${project}/${tilePath(agent)}`;
  return `/p/${project}/${run ? `runs/${run}` : "settings"}`;
}

/** Gives a test for whether this page is at the item's own place: its tile, its run's trace, its wave, its request, or the panel with its proposal. */
export function createIsAt(project: Project, wall: WallState) {
  const trace = useMatch(() => "/p/:project/runs/:run");
  const settings = useMatch(() => "/p/:project/settings");
  const panel = useMatch(() => "/p/:project/board/:item");
  const flight = useMatch(() => "/p/:project/waves/:wave");
  const intake = useMatch(() => "/p/:project/intake/:request");
  return ({ project: id, agent, run, proposal, ticket, wave, request }: Item) => {
    if (id !== project.id) return false;
    if (request) return intake()?.params.request === request;
    if (wave && !agent && !run) return flight()?.params.wave === wave;
    if (proposal) return panel()?.params.item === (ticket ?? proposal);
    if (!agent && !run) return settings() !== undefined;
    if (wall.isShown()) return agent !== undefined && wall.activeAgent()?.id === agent;
    return run !== undefined && trace()?.params.run === run;
  };
}

/** Gives the way to the item after the one in sight, or else to the most urgent. */
export function createGoToNext(project: Project, wall: WallState) {
  const navigate = useNavigate();
  const isAt = createIsAt(project, wall);
  return () => {
    const { attention } = project;
    // All of a wave's rows are in sight at once, so there the keyboard tells which is meant.
    const row = document.activeElement?.closest<HTMLElement>("[data-row]")?.dataset.row;
    const at = attention.findLastIndex(
      (item) => isAt(item) && (item.run || item.agent || !item.row || item.row === row),
    );
    const next = attention[at + 1] ?? attention[0];
    if (next) navigate(addressOf(next));
  };
}
