import EllipsisIcon from "lucide-solid/icons/ellipsis";
import PlayIcon from "lucide-solid/icons/play";
import { createMemo, For, onMount, Show } from "solid-js";
import { issueName, itemAddress } from "../../shared/forge.ts";
import { shortId } from "../../shared/text.ts";
import type { TicketCard } from "../../shared/ticket.ts";
import { useProject } from "../api/project.ts";
import { withKeys } from "../commands/keymap.ts";
import { PullLink } from "../forge/PullLink.tsx";
import { openLaunch } from "../launch/LaunchDialog.tsx";
import { PriorityMark } from "../record/icons.tsx";
import { Standing, ToDecide } from "../record/Standing.tsx";
import { reviewPath } from "../review/subject.ts";
import { isFocusFree } from "../ui/focus.ts";
import { stamp } from "../ui/stamp.ts";
import { branchOfTicket, workOfTicket } from "../worktrees/places.ts";
import { openActions } from "./actions.ts";
import { focusCard, useBoard } from "./board.ts";
import { Due } from "./Due.tsx";
import { isClosed } from "./filters.ts";

const [Ellipsis, Play] = [stamp(EllipsisIcon), stamp(PlayIcon)];

/** The height that a list expects of a card before it has measured it. */
export const CARD_PX = 100;
const LABELS_SHOWN = 3;

export function Card(props: { ticket: TicketCard; isFirst: boolean }) {
  const project = useProject();
  const board = useBoard();
  const { id } = props.ticket;
  const epic = () => board.grouping() !== "epic" && project.epics.get(props.ticket.epic)?.title;
  const due = () => !isClosed(props.ticket) && props.ticket.dueDate;
  const branch = createMemo(() => !isClosed(props.ticket) && branchOfTicket(project, id));
  const toReview = () => props.ticket.status === "in_review" && workOfTicket(project, id);
  const moreLabels = () => props.ticket.labels.slice(LABELS_SHOWN);

  // A card that has moved to another column is drawn anew, and takes the keyboard back.
  onMount(() => board.isCursor(id) && isFocusFree() && focusCard(id));

  function pickWithModifier(event: MouseEvent) {
    if (!event.shiftKey && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    if (event.shiftKey) board.selection.extendTo(props.ticket);
    else board.selection.toggle(id);
  }

  function showActions(event: MouseEvent & { currentTarget: HTMLElement }) {
    if (event.defaultPrevented) return;
    event.preventDefault();
    board.goTo(id);
    openActions(project, board, board.targets(id), event.currentTarget);
  }

  return (
    <article
      class="card ticket"
      classList={{
        chosen: board.isOpened(id),
        current: board.isCursor(id),
        picked: board.selection.has(id),
        closed: isClosed(props.ticket),
      }}
      data-ticket={id}
      aria-label={props.ticket.title}
      onFocusIn={() => board.setCursor(id)}
      onContextMenu={showActions}
    >
      <div class="line">
        <span class="id">{shortId(id)}</span>
        <Show when={props.ticket.issue ? itemAddress(props.ticket.issue) : undefined}>
          {(issue) => (
            <span class="id" title={issueName(props.ticket.issue ?? "")}>
              #{issue().number}
            </span>
          )}
        </Show>
        <PriorityMark priority={props.ticket.priority} />
        <span class="grow clip dim assignee">{props.ticket.assignee}</span>
        <span class="line tools">
          <input
            type="checkbox"
            aria-label="Select"
            title={withKeys("Select", "board.select")}
            tabindex={-1}
            checked={board.selection.has(id)}
            onChange={() => board.selection.toggle(id)}
          />
          <button
            type="button"
            class="icon-button"
            aria-label="Actions"
            title={withKeys("Actions", "page.actions")}
            tabindex={-1}
            onClick={showActions}
          >
            <Ellipsis />
          </button>
        </span>
      </div>
      <a
        class="cover"
        href={board.address.href(id)}
        tabindex={props.isFirst || board.isCursor(id) ? 0 : -1}
        on:click={pickWithModifier}
      >
        {props.ticket.title}
      </a>
      <Show when={branch()}>
        {(name) => (
          <p class="id clip" title={name()}>
            {name()}
          </p>
        )}
      </Show>
      <div class="foot">
        <Show when={epic() || due() || props.ticket.labels.length > 0}>
          <div class="tags">
            <Show when={epic()}>{(title) => <span class="tag epic clip">{title()}</span>}</Show>
            <For each={props.ticket.labels.slice(0, LABELS_SHOWN)}>
              {(label) => <span class="tag clip">{label}</span>}
            </For>
            <Show when={moreLabels().length}>{(count) => <span class="tag">+{count()}</span>}</Show>
            <Show when={due()}>{(day) => <Due day={day()} />}</Show>
          </div>
        </Show>
        <Standing ticket={props.ticket}>
          <Show when={project.pullOf(id)}>{(pull) => <PullLink pull={pull()} tabindex={-1} />}</Show>
          <ToDecide on={id} />
        </Standing>
        <Show when={toReview()}>
          {(work) => (
            <a class="button small" tabindex={-1} href={project.href(reviewPath(work()))}>
              Review
            </a>
          )}
        </Show>
        <Show when={props.ticket.status === "ready" && !props.ticket.owner}>
          <button
            type="button"
            class="button small"
            title={withKeys("Start an agent", "board.launch")}
            tabindex={-1}
            onClick={() => openLaunch({ ticket: id })}
          >
            <Play /> Start
          </button>
        </Show>
      </div>
    </article>
  );
}
