import { createMemo, type JSX, Show } from "solid-js";
import { answerOf } from "../../../shared/answer.ts";
import { createFetched } from "../../api/fetched.ts";
import { routes, useProject } from "../../api/project.ts";
import { wavePath } from "./address.ts";

type Of = { ticket?: string; run?: string };

/** The row that a ticket, or one of its runs, belongs to. */
export function createRowPlace(of: () => Of) {
  const project = useProject();
  const confirmations = () =>
    project.waves.all().flatMap(({ id, version, isConfirmed }) => (isConfirmed ? id + version : []));
  const asked = createMemo(() => [of().ticket, of().run, ...confirmations()].join());
  return createFetched(asked, async () => {
    const { ticket, run } = of();
    if (!ticket || project.waves.all().length === 0) return null;
    return answerOf(routes.waves.row.$get({ param: project.param, query: { ticket, run } }));
  }).value;
}

export function RowLink(props: { wave: string; name: string; row: string }) {
  const project = useProject();
  return (
    <a class="link" href={project.href(wavePath(props.wave, props.row))}>
      Row {props.row} of {props.name}
    </a>
  );
}

/** Leads from a ticket, or one of its runs, to its row. `children` frames the link, where there is one. */
export function WaveLink(props: Of & { children(link: JSX.Element): JSX.Element }) {
  const place = createRowPlace(() => props);
  return (
    <Show when={place()} keyed>
      {(found) => props.children(<RowLink {...found} />)}
    </Show>
  );
}
