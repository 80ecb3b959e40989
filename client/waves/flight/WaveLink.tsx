import { createMemo, type JSX, Show } from "solid-js";
import { answerOf } from "../../../shared/answer.ts";
import { createFetched } from "../../api/fetched.ts";
import { routes, useProject } from "../../api/project.ts";
import { wavePath } from "./address.ts";

/** Leads from a ticket, or one of its runs, to its row. `children` frames the link, where there is one. */
export function WaveLink(props: { ticket?: string; run?: string; children(link: JSX.Element): JSX.Element }) {
  const project = useProject();
  const confirmations = () =>
    project.waves.all().flatMap(({ id, version, isConfirmed }) => (isConfirmed ? id + version : []));
  const asked = createMemo(() => [props.ticket, props.run, ...confirmations()].join());
  const found = createFetched(asked, async () => {
    const { ticket, run } = props;
    if (!ticket || project.waves.all().length === 0) return null;
    return answerOf(routes.waves.row.$get({ param: project.param, query: { ticket, run } }));
  });
  return (
    <Show when={found.value()} keyed>
      {({ wave, name, row }) =>
        props.children(
          <a class="link" href={project.href(wavePath(wave, row))}>
            Row {row} of {name}
          </a>,
        )
      }
    </Show>
  );
}
