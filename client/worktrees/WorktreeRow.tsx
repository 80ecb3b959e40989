import { A } from "@solidjs/router";
import Ellipsis from "lucide-solid/icons/ellipsis";
import { For, Show } from "solid-js";
import { capitalized, counted, shortId } from "../../shared/text.ts";
import {
  alsoUnsaved,
  describeBytes,
  describeOverlap,
  type ListedWorktree,
  TREE_STATES,
} from "../../shared/upkeep.ts";
import { useProject } from "../api/project.ts";
import { openLaunch } from "../launch/LaunchDialog.tsx";
import { reviewPath } from "../review/subject.ts";
import { Age } from "../ui/Age.tsx";
import { Menu } from "../ui/Menu.tsx";
import { agentLook, Mark, State, type Tone } from "../ui/State.tsx";
import { tilePath } from "../wall/tile-path.ts";
import { useWorkEntries } from "./places.ts";
import { openRemoval } from "./RemoveDialog.tsx";

const TONES: Record<ListedWorktree["state"], Tone> = {
  making: "working",
  fresh: "waiting",
  uncommitted: "stalled",
  unmerged: "working",
  merged: "ok",
  missing: "error",
  unreadable: "error",
};

const KINDS = {
  branch: "",
  own: "A step's tree",
  copy: "A step's copy",
  empty: "An empty folder",
  adopted: "Your own",
};

export function WorktreeRow(props: { tree: ListedWorktree; onChange(): void }) {
  const project = useProject();
  const workEntries = useWorkEntries();
  const name = () => props.tree.branch ?? props.tree.path.slice(props.tree.path.lastIndexOf("/") + 1);
  const canReview = () => props.tree.kind !== "empty";
  const inside = () =>
    (props.tree.live.length > 0
      ? props.tree.live
      : props.tree.agents.filter((id) => !project.agents.get(id)?.purpose).slice(-1)
    ).flatMap((id) => project.agents.get(id) ?? []);
  const holds = () =>
    [
      alsoUnsaved(props.tree),
      props.tree.unmerged > 0 &&
        `${counted(props.tree.unmerged, "commit")} not in ${props.tree.baseBranch ?? "its base"}`,
      props.tree.keptFor && `kept because ${props.tree.keptFor}`,
    ].filter(Boolean);

  return (
    <li class="worktree" aria-label={name()}>
      <div class="stack">
        <div class="line">
          <b class="clip" title={props.tree.path}>
            {name()}
          </b>
          <Show when={KINDS[props.tree.kind]}>{(kind) => <span class="tag">{kind()}</span>}</Show>
          <Age at={props.tree.createdAt} />
        </div>
        <div class="line who dim">
          <Show when={project.tickets.get(props.tree.ticket)}>
            {(ticket) => (
              <A class="clip" href={project.href(`board/${ticket().id}`)}>
                Ticket {shortId(ticket().id)} · {ticket().title}
              </A>
            )}
          </Show>
          <For each={inside()}>
            {(agent) => (
              <A class="line" href={project.href(tilePath(agent.id))} title={agentLook(agent).word}>
                <Mark tone={agentLook(agent).tone} />
                <span class="clip">
                  {agent.ticket ? (project.provider(agent.provider)?.name ?? agent.name) : agent.name}
                </span>
                <Show when={!agent.alive}>(ended)</Show>
              </A>
            )}
          </For>
        </div>
        <Show when={holds().length > 0}>
          <p class="dim">{capitalized(holds().join(" · "))}</p>
        </Show>
        <For each={props.tree.overlaps}>
          {(overlap) => (
            <p class="line" title={overlap.files.join("\n")}>
              <State look={{ tone: "input", word: "Overlap" }} />
              <span class="clip">{describeOverlap(overlap)}</span>
            </p>
          )}
        </For>
      </div>
      <State look={{ tone: TONES[props.tree.state], word: TREE_STATES[props.tree.state] }} />
      <div class="measures dim">
        <span title="Disk use">
          {props.tree.diskBytes === null ? "Measuring…" : describeBytes(props.tree.diskBytes)}
        </span>
        <Show when={props.tree.ports}>
          {(ports) => (
            <span>
              Ports {ports().first}–{ports().last}
            </span>
          )}
        </Show>
      </div>
      <div class="line">
        <Show when={canReview()}>
          <A class="button small" href={project.href(reviewPath(props.tree.id))}>
            Review
          </A>
        </Show>
        <Menu
          label={`Actions on ${name()}`}
          about={name()}
          entries={[
            ...workEntries(props.tree.id, { canReview: false }),
            props.tree.branch !== null && {
              label: "Start an agent here…",
              act: () => openLaunch({ on: props.tree.branch ?? undefined }),
            },
            "separator",
            {
              label: "Remove…",
              disabled: props.tree.kind === "adopted",
              act: () => openRemoval(props.tree, name(), props.onChange),
            },
          ]}
        >
          <Ellipsis />
        </Menu>
      </div>
    </li>
  );
}
