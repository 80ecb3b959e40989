import { createResource, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { messageOf } from "../../shared/error.ts";
import { routes, useProject } from "../api/project.ts";
import { Copyable } from "../ui/Copyable.tsx";

export function McpLines() {
  const project = useProject();
  const [lines] = createResource(project.catalog, () =>
    answerOf(routes["mcp-lines"].$get({ param: project.param })),
  );
  return (
    <section class="stack" aria-label="Agents outside Muster">
      <h2>Agents outside Muster</h2>
      <p class="dim">
        Run a CLI's line once. In any terminal, it can then use the record of the project that it is started
        in.
      </p>
      <Show when={!lines.error} fallback={<p class="fault">{messageOf(lines.error)}</p>}>
        <ul class="rows">
          <For each={lines.latest} fallback={<li class="dim">Looking…</li>}>
            {({ name, line }) => (
              <li class="stack">
                {name}
                <Copyable>{line}</Copyable>
              </li>
            )}
          </For>
        </ul>
      </Show>
    </section>
  );
}
