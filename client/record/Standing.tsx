import FilesIcon from "lucide-solid/icons/files";
import LockIcon from "lucide-solid/icons/lock";
import { createMemo, type JSX, Match, Show, Switch } from "solid-js";
import { hasPassed, type RunSummary } from "../../shared/run.ts";
import { counted, shortId } from "../../shared/text.ts";
import type { TicketCard, TicketVerdict } from "../../shared/ticket.ts";
import { useProject } from "../api/project.ts";
import { blockersOf } from "../board/filters.ts";
import { withKeys } from "../commands/keymap.ts";
import { agentLook, type Look, runLook, State } from "../ui/State.tsx";
import { stamp } from "../ui/stamp.ts";
import { tilePath } from "../wall/tile-path.ts";
import { proposalsOn } from "./kinds.ts";
import { overlapsOf } from "./overlaps.ts";

const [Files, Lock] = [stamp(FilesIcon), stamp(LockIcon)];
const OBSTACLES_NAMED = 2;

const progressOf = ({ name, steps }: RunSummary) =>
  `${name}, ${steps.findIndex((step) => !hasPassed(step)) + 1 || steps.length} of ${steps.length}`;

function verdictLook({ by, passed }: TicketVerdict): Look {
  const judge = by === "person" ? "you" : by;
  return passed
    ? { tone: "ok", word: `Passed by ${judge}` }
    : { tone: "error", word: `Sent back by ${judge}` };
}

/** Names the first few tickets that are in another's way. */
function Obstacle(props: { tickets: TicketCard[]; children: JSX.Element }) {
  const named = () => props.tickets.slice(0, OBSTACLES_NAMED).map(({ id }) => shortId(id));
  const others = () => props.tickets.length - named().length;
  return (
    <Show when={props.tickets.length > 0}>
      <p class="dim" title={props.tickets.map(({ title }) => title).join("\n")}>
        {props.children} {named().join(", ")}
        {others() > 0 && ` and ${others()} more`}
      </p>
    </Show>
  );
}

/** Who has a ticket, what it waits for, why it came back, and how it was judged. */
export function Standing(props: { ticket: TicketCard; children?: JSX.Element }) {
  const project = useProject();
  const blockers = createMemo(() => blockersOf(props.ticket, project.tickets.get));
  const overlaps = createMemo(() => overlapsOf(project, props.ticket));

  return (
    <div class="standing">
      <Switch>
        <Match when={project.agents.get(props.ticket.owner)}>
          {(agent) => (
            <a href={project.href(tilePath(agent().id))} title={withKeys("Go to its tile", "board.tile")}>
              <State look={agentLook(agent())} />
              <span class="dim clip">{project.provider(agent().provider)?.name}</span>
            </a>
          )}
        </Match>
        <Match when={project.runs.get(props.ticket.owner)}>
          {(run) => (
            <a href={project.href(`runs/${run().id}`)} title="Open the run">
              <State look={runLook(run())} />
              <span class="dim clip">{progressOf(run())}</span>
            </a>
          )}
        </Match>
        <Match when={props.ticket.owner}>
          <State look={{ tone: "working", word: "Claimed in another terminal" }} />
        </Match>
        <Match when={props.ticket.released}>{(why) => <p class="dim released">{why()}</p>}</Match>
      </Switch>
      <Obstacle tickets={blockers()}>
        <Lock /> Waits for
      </Obstacle>
      <Obstacle tickets={overlaps()}>
        <Files /> Shares paths with
      </Obstacle>
      {props.children}
      <Show when={props.ticket.verdict}>{(verdict) => <State look={verdictLook(verdict())} />}</Show>
    </div>
  );
}

/** How many proposals and conflicts on an item wait for a person. */
export function ToDecide(props: { on: string }) {
  const project = useProject();
  const open = createMemo(() => proposalsOn(project, props.on));
  const noun = () => (open().every(({ cause }) => cause === "conflict") ? "conflict" : "proposal");
  return (
    <Show when={open().length}>
      {(count) => <State look={{ tone: "input", word: counted(count(), noun()) }} />}
    </Show>
  );
}
