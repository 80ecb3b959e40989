import "./combos.css";
import { createMemo, Show } from "solid-js";
import { useProject } from "../api/project.ts";
import { createSkills } from "../launch/skills.ts";
import { Problem } from "../ui/action.tsx";
import { State } from "../ui/State.tsx";
import { keepComboInAddress } from "./address.ts";
import { BuilderContext, createBuilder } from "./builder.ts";
import { Chain } from "./Chain.tsx";
import { createStepDrag } from "./drag.ts";
import { Inspector } from "./inspector/Inspector.tsx";
import { useBuilderCommands } from "./keys.ts";
import { piecesOf } from "./pieces.ts";
import { StepPalette } from "./StepPalette.tsx";
import { Toolbar } from "./Toolbar.tsx";

export function Combos() {
  const project = useProject();
  return (
    <div class="screen combos">
      <Show when={project.catalog()} fallback={<p class="empty dim">Loading…</p>}>
        <Builder />
      </Show>
    </div>
  );
}

function Builder() {
  const project = useProject();
  const builder = createBuilder(project);
  const { draft } = builder;
  keepComboInAddress(project, builder);
  const skills = createSkills();
  const pieces = createMemo(() => piecesOf(project, skills.value() ?? []));
  const drag = createStepDrag(builder, (id) => pieces().find((piece) => piece.id === id)?.step);
  useBuilderCommands(builder);

  return (
    <BuilderContext.Provider value={builder}>
      <Toolbar />
      <Show
        when={draft.isOvertaken()}
        fallback={<Problem>{draft.isChanged() ? builder.saving().error() : undefined}</Problem>}
      >
        <div class="notice line" role="alert">
          <State look={{ tone: "input", word: "Its file has changed since you began to edit it." }} />
          <span class="grow" />
          <button type="button" class="button small" disabled={!draft.saved()} onClick={builder.discard}>
            Take the file's
          </button>
          <button
            type="button"
            class="button small"
            onClick={() => {
              draft.set({ ...draft.value(), hash: draft.file()?.hash });
              void builder.save();
            }}
          >
            Save mine over it
          </button>
        </div>
      </Show>
      <div ref={drag.bind} class="builder" classList={{ carrying: drag.dragged() !== undefined }}>
        <StepPalette pieces={pieces()} />
        <Chain drag={drag} />
        <Inspector />
      </div>
      <p class="spoken" role="status">
        {builder.announcement()}
      </p>
    </BuilderContext.Provider>
  );
}
