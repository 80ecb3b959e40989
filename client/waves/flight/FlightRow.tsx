import Lightbulb from "lucide-solid/icons/lightbulb";
import { Show } from "solid-js";
import { headline, shortSha } from "../../../shared/text.ts";
import type { Wave, WaveRow } from "../../../shared/wave/wave.ts";
import { useProject } from "../../api/project.ts";
import { pressedBy, withKeys } from "../../commands/keymap.ts";
import { PullLink } from "../../forge/PullLink.tsx";
import { Age } from "../../ui/Age.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { openDialog } from "../../ui/dialogs.tsx";
import { IconButton } from "../../ui/IconButton.tsx";
import { Listing } from "../../ui/Listing.tsx";
import { State } from "../../ui/State.tsx";
import { tilePath } from "../../wall/tile-path.ts";
import { diffPath, RowName, RowRefs } from "./fields.tsx";
import { openLearn } from "./LearnDialog.tsx";
import { asSentence, isStanding, lookInFlight, reviewLook } from "./row-look.ts";
import { Standing } from "./Standing.tsx";

type Props = {
  wave: Wave;
  row: WaveRow;
  /** The standing rows that keep it from starting, and the rows that it keeps. */
  heldBy: string[];
  holds: string[];
  onShow(id: string): void;
  onFocus(): void;
};

const None = () => <span class="dim none">–</span>;

const openGoal = ({ id, title, goal, run }: WaveRow) =>
  openDialog((close) => (
    <Dialog title={`${id}: ${title}`} class="flight-text" onClose={close}>
      <p class="dim">
        {run ? "The goal that its agents were given." : "The goal that its agents will be given."}
      </p>
      <Listing label="Goal" text={goal} />
    </Dialog>
  ));

export function FlightRow(props: Props) {
  const project = useProject();
  const run = () => project.runs.get(props.row.run);
  const agent = () => run()?.active.find(({ agent }) => agent)?.agent;
  const diff = () => (props.row.branch ? project.href(diffPath(props.row.branch)) : undefined);
  function step() {
    if (props.row.state !== "working") return undefined;
    if (run()?.name === "Resolve conflict") return "Resolving a conflict";
    return run()?.steps.find(({ state }) => state === "running")?.name;
  }
  const isHeldBack = () => props.heldBy.length > 0;
  const reason = () => !isHeldBack() && props.row.state !== "landed" && props.row.reason;

  return (
    <tbody
      data-row={props.row.id}
      data-standing={isStanding(props.row) ? "" : undefined}
      aria-label={`Row ${props.row.id}`}
      tabindex="-1"
      onFocusIn={props.onFocus}
    >
      <tr>
        <td>
          <a
            class="line"
            href={run() && project.href(`runs/${props.row.run}`)}
            {...pressedBy("wave.run")}
            title={run() && withKeys("Its run", "wave.run")}
          >
            <State look={lookInFlight(props.row, isHeldBack())} />
            <Show when={props.row.state !== "pending" && props.row.since}>
              {(since) => <Age at={since()} />}
            </Show>
          </a>
        </td>
        <th scope="row">
          <div class="line">
            <RowName row={props.row} />
            <Show when={step()}>{(name) => <span class="tag clip">{name()}</span>}</Show>
          </div>
        </th>
        <td data-field="Goal">
          <button
            type="button"
            class="dim"
            {...pressedBy("wave.goal")}
            title={withKeys("Its goal", "wave.goal")}
            onClick={() => openGoal(props.row)}
          >
            {props.row.run ? "Given" : "Planned"}
          </button>
        </td>
        <td>
          <Show when={props.row.branch} fallback={<None />}>
            <Show when={props.row.worktree} fallback={<span class="dim">Removed</span>}>
              <a
                class="line"
                href={project.href(agent() ? tilePath(agent()) : "worktrees")}
                {...pressedBy("wave.terminal")}
                title={`${agent() ? `${withKeys("Its terminal", "wave.terminal")}, in ` : ""}${props.row.worktree}`}
              >
                <code class="clip">{props.row.branch}</code>
              </a>
            </Show>
          </Show>
        </td>
        <td>
          <Show when={props.row.pr} fallback={<None />}>
            {(pull) => <PullLink pull={pull()} />}
          </Show>
        </td>
        <td data-field="Review">
          <Show when={diff()} fallback={<None />}>
            <a
              href={diff()}
              {...pressedBy("wave.diff")}
              title={
                props.row.review
                  ? `${props.row.review.by}: ${headline(props.row.review.summary)}`
                  : withKeys("Its diff", "wave.diff")
              }
            >
              <Show when={props.row.review} fallback={<span class="dim">None</span>}>
                {(review) => <State look={reviewLook(review())} />}
              </Show>
            </a>
          </Show>
        </td>
        <td>
          <Show when={props.row.landed} fallback={<None />}>
            {(commit) => (
              <a
                class="line landed"
                href={diff()}
                title={props.row.isDiffOpened ? commit() : "Nobody has opened its diff"}
              >
                <code>{shortSha(commit())}</code>
                <Show when={!props.row.isDiffOpened}>
                  <span class="tag">Diff not opened</span>
                </Show>
              </a>
            )}
          </Show>
        </td>
        <td class="row-tools">
          <Show when={props.row.run || props.row.cause}>
            <IconButton
              label="Learn from it"
              shortcut="wave.learn"
              onClick={() => openLearn(props.wave.id, props.row)}
            >
              <Lightbulb />
            </IconButton>
          </Show>
        </td>
      </tr>
      <Show when={reason() || isHeldBack() || isStanding(props.row)}>
        <tr>
          <td />
          <td colspan="7">
            <div class="stack row-notes">
              <Show when={reason()}>
                <p class="words reason dim">{asSentence(reason() || "")}</p>
              </Show>
              <RowRefs label="Held back by" ids={props.heldBy} onShow={props.onShow} />
              <RowRefs label="Holds back" ids={props.holds} onShow={props.onShow} />
              <Show when={isStanding(props.row)}>
                <Standing wave={props.wave} row={props.row} />
              </Show>
            </div>
          </td>
        </tr>
      </Show>
    </tbody>
  );
}
