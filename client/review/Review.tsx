import "./review.css";
import { useSearchParams } from "@solidjs/router";
import { onCleanup } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { Pull } from "../forge/Pull.tsx";
import { Loaded } from "../runs/Loaded.tsx";
import { AgentReview } from "./AgentReview.tsx";
import { Landing } from "./Landing.tsx";
import { Verdicts } from "./Verdicts.tsx";

export function Review() {
  const { param } = useProject();
  const [search] = useSearchParams<{ work: string; base: string }>();
  const on = () => ({ work: search.work ?? ".", ...(search.base && { base: search.base }) });
  const state = createFetched(on, () => answerOf(routes.review.$get({ param, query: on() })));
  const timer = setInterval(state.refresh, 2000);
  onCleanup(() => clearInterval(timer));
  return (
    <section class="screen" aria-label="Review">
      <Loaded from={state}>
        {(now) => (
          <div class="review-body">
            <h1 class="grow">{now().work.title}</h1>
            <aside class="review-side pane stack">
              <Verdicts on={on()} work={now().work} code={now().code} refresh={state.refresh} />
              <AgentReview on={on()} work={now().work} code={now().code} refresh={state.refresh} />
              <Landing on={on()} work={now().work} code={now().code} refresh={state.refresh} />
              <Pull on={on()} work={now().work} code={now().code} refresh={state.refresh} />
            </aside>
          </div>
        )}
      </Loaded>
    </section>
  );
}
