import { pullName, type TicketPull } from "../../shared/pull.ts";
import { State } from "../ui/State.tsx";
import { pullLookWithCi } from "./pull-look.ts";

type Shown = Omit<TicketPull, "id" | "ticket">;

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
    <State look={pullLookWithCi(props.pull)} />
  </a>
);
