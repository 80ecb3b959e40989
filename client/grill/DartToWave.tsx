import "./grill.css";
import { useNavigate } from "@solidjs/router";
import { Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { dartPlanOf, WHAT_BECOMES_OF_DART } from "../../shared/dart-plan.ts";
import type { Run } from "../../shared/run.ts";
import { counted } from "../../shared/text.ts";
import { routes, useProject } from "../api/project.ts";
import { createAction, Problem } from "../ui/action.tsx";

/** The way out for a bug that has turned out too big. */
export function DartToWave(props: { run: Run }) {
  const project = useProject();
  const navigate = useNavigate();
  const action = createAction();

  async function convert() {
    const { wave } = await answerOf(routes.grilling[":id"].wave.$post({ param: project.at(props.run.id) }));
    navigate(project.href(`waves/${wave}`));
  }

  return (
    <Show when={props.run.state !== "succeeded" && dartPlanOf(props.run)}>
      {(plan) => (
        <section class="stack to-wave" aria-label="Too big for a dart">
          <div class="line">
            <p class="grow dim">
              <b>Too big for a dart?</b> Its plan of {counted(plan().rows.length, "row")} can become a draft
              wave. {WHAT_BECOMES_OF_DART}
            </p>
            <button
              type="button"
              class="button"
              aria-busy={action.isBusy()}
              onClick={() => action.run(convert)}
            >
              Make it a wave
            </button>
          </div>
          <Problem>{action.error()}</Problem>
        </section>
      )}
    </Show>
  );
}
