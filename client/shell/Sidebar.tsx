import { A, useNavigate } from "@solidjs/router";
import Bell from "lucide-solid/icons/bell";
import MonitorDown from "lucide-solid/icons/monitor-down";
import X from "lucide-solid/icons/x";
import { createMemo, createSignal, For, type JSX, Show } from "solid-js";
import { type Agent, type AgentState, isBusy } from "../../shared/agent.ts";
import type { Attention } from "../../shared/attention.ts";
import { groupBy } from "../../shared/collections.ts";
import { useProject } from "../api/project.ts";
import { addressOf, dismiss } from "../attention/items.ts";
import { alertWays, askPermission, permission } from "../attention/preferences.ts";
import { Unread } from "../attention/Unread.tsx";
import { canInstall, install } from "../install/offer.ts";
import { openNeed } from "../runs/open-need.tsx";
import { Age } from "../ui/Age.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { isPhone } from "../ui/phone.ts";
import { Mark, type Tone } from "../ui/State.tsx";
import { showError } from "../ui/toasts.tsx";
import { lookIn, lookOf } from "../wall/look.ts";
import { useWall } from "../wall/wall.ts";

const FIRST_SHOWN = 30;
/** In the order of the groups. */
const GROUP_OF: Record<AgentState, string> = {
  working: "Working",
  queued: "Queued",
  finished: "Finished",
  interrupted: "Interrupted",
  "needs-input": "Set aside",
  stalled: "Set aside",
  error: "Set aside",
  stopped: "Stopped",
};

export function Sidebar() {
  const project = useProject();
  const { tiles, spent } = useWall();
  // Agents' states are in the record, so those that the page still holds may be stale.
  const isLost = () => project.summary()?.loss !== undefined;
  // A run has one place under Needs you, however many of its steps wait.
  const waiting = createMemo(() => {
    const steps = isLost() ? [] : project.runs.plain().flatMap(({ active }) => active);
    const unlisted = steps.filter(
      ({ need, agent }) => need && !project.attention.some((item) => item.agent === agent),
    );
    return unlisted.flatMap(({ agent }) => agent ?? []);
  });
  // Ruling a step done stops its agent.
  const standingOf = (agent: Agent) =>
    agent.state === "stopped" && lookIn(project.runs.peek(agent.run), agent).tone === "ok"
      ? "finished"
      : agent.state;
  const groups = createMemo(() => {
    const listed = new Set([...project.attention.map(({ agent }) => agent), ...waiting()]);
    const gone = spent();
    // A run's earlier steps and checks are on its timeline, and would bury the rest here.
    const others: Agent[] = [];
    for (const [tile, agent] of isLost() ? [] : tiles.latest())
      if (!listed.has(agent.id) && !gone.has(tile)) others.push(agent);
    // A busy agent keeps its place; of the rest, the latest news comes first.
    const resting = others.filter((agent) => !isBusy(agent)).sort((a, b) => b.since - a.since);
    return groupBy([...others.filter(isBusy), ...resting], (agent) => GROUP_OF[standingOf(agent)]);
  });
  const agentRow = (id: string) => (
    <Show when={project.agents.get(id)}>{(agent) => <AgentRow agent={agent()} />}</Show>
  );

  return (
    <aside class="sidebar" aria-label="Agents">
      <Group
        name="Needs you"
        items={project.attention}
        whenEmpty={isLost() ? "Unknown until the record is back" : "Nothing right now"}
      >
        {(item) => <AttentionRow item={item} />}
      </Group>
      <Show when={permission() === "default" && alertWays.value().needs.notification}>
        <button type="button" class="button small quiet dim offer" onClick={askPermission}>
          <Bell /> Notify me {isPhone() ? "on this phone" : "on the desktop"}
        </button>
      </Show>
      <Group name="Waiting in a run" items={waiting()}>
        {agentRow}
      </Group>
      <For each={[...new Set(Object.values(GROUP_OF))]}>
        {(name) => {
          const ids = createMemo(() => (groups().get(name) ?? []).map(({ id }) => id));
          return (
            <Group name={name} items={ids()}>
              {agentRow}
            </Group>
          );
        }}
      </For>
      <Show when={canInstall()}>
        <button type="button" class="button small quiet dim offer" onClick={install}>
          <MonitorDown /> Install as an app
        </button>
      </Show>
    </aside>
  );
}

function Group<Item>(props: {
  name: string;
  items: Item[];
  whenEmpty?: string;
  children(item: Item): JSX.Element;
}) {
  const [limit, setLimit] = createSignal(FIRST_SHOWN);
  return (
    <Show when={props.items.length > 0 || props.whenEmpty}>
      <section aria-label={props.name}>
        <h2 class="heading">
          <span class="grow">{props.name}</span>
          {props.items.length || ""}
        </h2>
        <ul>
          <For each={props.items.slice(0, limit())} fallback={<li class="none dim">{props.whenEmpty}</li>}>
            {props.children}
          </For>
        </ul>
        <Show when={props.items.length > limit()}>
          <button type="button" class="button quiet dim" onClick={() => setLimit((shown) => shown * 4)}>
            Show more
          </button>
        </Show>
      </section>
    </Show>
  );
}

type RowProps = {
  tone: Tone;
  name: string;
  since: number;
  detail: string;
  agent?: string;
  onOpen(): void;
  children?: JSX.Element;
};

function Row(props: RowProps) {
  const wall = useWall();
  const isWatched = () =>
    wall.isShown() && props.agent !== undefined && wall.activeAgent()?.id === props.agent;
  return (
    <li class="row">
      <button type="button" aria-current={isWatched()} title={props.name} onClick={() => props.onOpen()}>
        <Mark tone={props.tone} />
        <span class="line">
          <span class="clip">{props.name}</span>
          <Unread agent={props.agent} />
        </span>
        <Age at={props.since} />
        <small title={props.detail}>{props.detail}</small>
      </button>
      {props.children}
    </li>
  );
}

function AgentRow(props: { agent: Agent }) {
  const project = useProject();
  const wall = useWall();
  const detail = () => {
    const { provider, run, alive, state } = props.agent;
    if (state === "queued" && props.agent.reason) return props.agent.reason;
    const owner = project.runs.get(run)?.name ?? project.provider(provider)?.name ?? provider;
    return isBusy(props.agent) || (alive && state === "finished")
      ? owner
      : `${owner} · ${lookOf(project, props.agent).word}`;
  };
  return (
    <Row
      tone={lookOf(project, props.agent).tone}
      name={props.agent.name}
      since={props.agent.since}
      detail={detail()}
      agent={props.agent.id}
      onOpen={() => wall.show(props.agent)}
    />
  );
}

function AttentionRow(props: { item: Attention }) {
  const project = useProject();
  const wall = useWall();
  const navigate = useNavigate();
  const elsewhere = () =>
    props.item.project === project.id ? undefined : project.summary(props.item.project);

  function open() {
    navigate(addressOf(props.item));
    // Its tile may be the one in the address already.
    if (wall.activeAgent()?.id === props.item.agent) wall.focus();
  }

  async function answer(agent: string) {
    const run = project.runs.get(props.item.run);
    const attempt = run?.active.find((attempt) => attempt.agent === agent);
    // A dialog on its screen is answered there; the rest is between the person and the run.
    if (run && attempt?.need && attempt.need !== "terminal" && attempt.need !== "stalled")
      return openNeed(run.id, attempt.id);
    const item = { ...props.item, agent };
    const { AnswerDialog } = await import("../attention/AnswerDialog.tsx");
    openDialog((close) => <AnswerDialog item={item} onClose={close} />);
  }

  return (
    <Row
      tone={props.item.kind}
      name={props.item.name}
      since={props.item.since}
      detail={[elsewhere()?.name, props.item.reason].filter(Boolean).join(" · ")}
      agent={props.item.agent}
      onOpen={open}
    >
      <div class="line ways">
        <Show when={props.item.agent}>
          {(agent) => (
            <button type="button" class="button small" onClick={() => answer(agent()).catch(showError)}>
              {props.item.kind === "input" ? "Answer…" : "Look…"}
            </button>
          )}
        </Show>
        <Show when={props.item.run}>
          <A class="button small" href={addressOf({ ...props.item, agent: undefined, wave: undefined })}>
            Open the run
          </A>
        </Show>
        <Show when={props.item.wave}>
          <A class="button small" href={addressOf({ ...props.item, agent: undefined, run: undefined })}>
            {props.item.row ? "Open the row" : "Open the wave"}
          </A>
        </Show>
      </div>
      <IconButton label="Dismiss" onClick={() => dismiss(props.item).catch(showError)}>
        <X />
      </IconButton>
    </Row>
  );
}
