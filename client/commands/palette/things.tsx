import type { Navigator } from "@solidjs/router";
import type { Agent } from "../../../shared/agent.ts";
import { KIND_NAMES } from "../../../shared/record.ts";
import { capitalized, shortId } from "../../../shared/text.ts";
import { STATUS_LABELS, type TicketCard } from "../../../shared/ticket.ts";
import type { Project } from "../../api/project.ts";
import { isClosed } from "../../board/filters.ts";
import { requestLook } from "../../intake/request-look.ts";
import { openLaunch } from "../../launch/LaunchDialog.tsx";
import { StatusIcon } from "../../record/icons.tsx";
import { rowsOf } from "../../record/kinds.ts";
import { reviewPath } from "../../review/subject.ts";
import { type Look, Mark, runLook } from "../../ui/State.tsx";
import { hasOpenWork, resume } from "../../wall/carry-on.tsx";
import { lookOf } from "../../wall/look.ts";
import type { WallState } from "../../wall/wall.ts";
import { waveLook } from "../../waves/wave-look.ts";
import type { Item } from "./item.ts";

const RECORD = ["goal", "epic", "requirement", "testCase", "decision"] as const;
/** What has ended is wanted less often. */
const ENDED = 0.85;
/** A thing comes before what can be done to it. */
const ACTION_ON = 0.8;

export const weightOfTicket = (ticket: TicketCard) => (isClosed(ticket) ? ENDED : 1);

const looking = ({ tone, word }: Look, detail?: string) => ({
  hint: [word, detail].filter(Boolean).join(" · "),
  icon: () => <Mark tone={tone} />,
});

/** What the project holds, as lines of the palette. */
export function thingsOf(project: Project, wall: WallState, navigate: Navigator) {
  const goTo = (path: string) => () => navigate(project.href(path));
  const thing = (kind: string, id: string, label: string, path: string): Item => ({
    id,
    kind,
    label,
    act: goTo(path),
  });

  const ticket = (one: TicketCard): Item => ({
    ...thing("Ticket", one.id, one.title, `board/${one.id}`),
    hint: `${STATUS_LABELS[one.status]} · ${shortId(one.id)}`,
    icon: () => <StatusIcon status={one.status} />,
    weight: weightOfTicket(one),
  });

  const agent = (one: Agent): Item => ({
    id: one.id,
    kind: "Agent",
    label: one.name,
    weight: one.alive ? 1 : ENDED,
    ...looking(lookOf(project, one), project.provider(one.provider)?.name),
    act: () => wall.show(one),
  });

  function actionsOn(one: Agent): Item[] {
    const on = (verb: string, act: () => unknown) => ({
      id: `${verb}/${one.id}`,
      label: `${verb} ${one.name}`,
      weight: ACTION_ON,
      act,
      hint: lookOf(project, one).word,
    });
    const { run } = one;
    return [
      one.alive &&
        (run
          ? on("Stop the run of", () => project.stopRun(run))
          : on("Stop", () => project.stopAgent(one.id))),
      !one.alive && hasOpenWork(project, one) && on("Resume", () => resume(project, one)),
      on("Review", goTo(reviewPath(one.id))),
    ].flatMap((action) => action || []);
  }

  const agents = project.agents
    .all()
    .toSorted((a, b) => Number(b.alive) - Number(a.alive) || b.since - a.since);
  const combos = (project.catalog()?.combos ?? []).filter(({ error }) => !error);
  const presets = (project.catalog()?.presets ?? []).filter(({ error }) => !error);

  return {
    ticket,
    agents: agents.map(agent),
    actions: [
      ...agents.filter((one) => !one.purpose && wall.tiles.isLatest(one)).flatMap(actionsOn),
      ...combos.map(({ name, file }) => ({
        id: `Run/${file}`,
        label: `Run ${name}…`,
        hint: "Combo",
        weight: ACTION_ON,
        act: async () => (await import("../../combos/RunDialog.tsx")).openRun({ file }),
      })),
      ...presets.map(({ name }) => ({
        id: `Start/${name}`,
        label: `Start ${name}…`,
        hint: "Preset",
        words: "preset launch agent",
        weight: ACTION_ON,
        act: () => openLaunch({ preset: name }),
      })),
    ],
    others: [
      ...combos.map(({ name, file }) =>
        thing("Combo", file, name, `combos?${new URLSearchParams({ combo: name })}`),
      ),
      ...project.waves.all().map((wave) => ({
        ...thing("Wave", wave.id, wave.name, `waves/${wave.id}`),
        ...looking(waveLook(wave)),
      })),
      ...project.runs
        .all()
        .toSorted((a, b) => b.startedAt - a.startedAt)
        .map((run) => ({
          ...thing("Run", run.id, run.name, `runs/${run.id}`),
          ...looking(runLook(run), project.tickets.get(run.ticket)?.title ?? run.subject),
          weight: ENDED,
        })),
      ...project.requests.all().map((request) => ({
        ...thing("Request", request.id, request.title, `intake/${request.id}`),
        ...looking(requestLook(request)),
      })),
      ...RECORD.flatMap((kind) =>
        rowsOf(project, kind)
          .all()
          .map(({ id, title }) => thing(capitalized(KIND_NAMES[kind]), id, title, `board/${id}`)),
      ),
    ],
  };
}
