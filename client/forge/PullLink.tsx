import { ciState, type JobState, pullName, type TicketPull } from "../../shared/pull.ts";
import { type Look, State } from "../ui/State.tsx";

type Shown = Omit<TicketPull, "id" | "ticket">;

const CI_LOOKS: Record<Exclude<JobState, "skipped">, Look> = {
  failed: { tone: "error", word: "CI failed" },
  running: { tone: "working", word: "CI runs" },
  passed: { tone: "ok", word: "CI passed" },
};

function pullLook({ state, hasConflicts, jobs }: Shown): Look {
  if (state !== "open")
    return state === "merged" ? { tone: "ok", word: "Merged" } : { tone: "ended", word: "Closed" };
  if (hasConflicts) return { tone: "error", word: "Conflicts" };
  const ci = ciState(jobs ?? []);
  return ci ? CI_LOOKS[ci] : { tone: "waiting", word: "Open" };
}

export const PullLink = (props: { pull: Shown; tabindex?: number }) => (
  <a
    class="line pull-link"
    tabindex={props.tabindex}
    href={props.pull.url}
    target="_blank"
    rel="noreferrer"
    title={props.pull.problem ?? props.pull.title}
  >
    {pullName(props.pull)}
    <State look={pullLook(props.pull)} />
  </a>
);
