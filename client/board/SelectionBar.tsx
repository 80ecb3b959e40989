import { useNavigate } from "@solidjs/router";
import X from "lucide-solid/icons/x";
import { For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { routes, useProject } from "../api/project.ts";
import { hintOf } from "../commands/keymap.ts";
import { createAction } from "../ui/action.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { showError } from "../ui/toasts.tsx";
import { actionsOn } from "./actions.ts";
import { useBoard } from "./board.ts";

const OFFERED = ["Move", "Priority", "Label", "Epic", "Goal", "Delete"];

export function SelectionBar() {
  const project = useProject();
  const board = useBoard();
  const { ids, clear } = board.selection;
  const act = async (name: string, button: Element) =>
    actionsOn(project, board, ids(), button)
      .find(({ label }) => label === name)
      ?.act();

  const navigate = useNavigate();
  const planning = createAction();
  async function planWave() {
    const json = { tickets: ids() };
    const { id } = await answerOf(routes.waves["from-tickets"].$post({ param: project.param, json }));
    navigate(project.href(`waves/${id}`));
  }

  return (
    <Show when={ids().length > 0}>
      <div class="toast line selection-bar" role="toolbar" aria-label="Selection">
        <b>{ids().length.toLocaleString()} selected</b>
        <For each={OFFERED}>
          {(name) => (
            <button
              type="button"
              class="button quiet"
              onClick={(event) => act(name, event.currentTarget).catch(showError)}
            >
              {name}
            </button>
          )}
        </For>
        <button
          type="button"
          class="button quiet"
          onClick={() => planning.run(() => planWave().catch(showError))}
        >
          Plan a wave
        </button>
        <IconButton label="Clear the selection" keys={hintOf("page.back")} onClick={clear}>
          <X />
        </IconButton>
      </div>
    </Show>
  );
}
