import { createSignal, For, Show } from "solid-js";
import { createStore } from "solid-js/store";
import type { Agent } from "../../shared/agent.ts";
import { answerOf } from "../../shared/answer.ts";
import { MusterError, messageOf } from "../../shared/error.ts";
import { counted } from "../../shared/text.ts";
import { routes, useProject } from "../api/project.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { Checkbox, TextArea } from "../ui/Field.tsx";
import { agentLook, State } from "../ui/State.tsx";
import { useWall } from "./wall.ts";

export const openMessage = () => openDialog((close) => <MessageDialog onClose={close} />);

/** One message to several agents. Those that got it are unticked, so sending again reaches only the rest. */
function MessageDialog(props: { onClose(): void }) {
  const project = useProject();
  const [text, setText] = createSignal("");
  const [ticked, setTicked] = createStore<Record<string, boolean>>({
    [useWall().activeAgent()?.id ?? ""]: true,
  });
  const live = () => project.liveAgents().flatMap(({ id }) => project.agents.get(id) ?? []);
  const isShell = ({ provider }: Agent) => project.provider(provider)?.shell;
  // Words for a model are a command to a shell, so "all" never includes one.
  const all = () => live().filter((agent) => !isShell(agent));
  const chosen = () => live().filter(({ id }) => ticked[id]);

  async function sendTo({ id }: Agent) {
    const json = { text: text(), mayAnswer: false };
    await answerOf(routes.agents[":id"].send.$post({ param: project.at(id), json }));
    setTicked(id, false);
  }

  async function send() {
    if (chosen().length === 0) throw new MusterError("invalid", "Tick at least one agent.");
    const outcomes = await Promise.allSettled(chosen().map(sendTo));
    const failures = outcomes.flatMap((outcome) =>
      outcome.status === "rejected" ? messageOf(outcome.reason) : [],
    );
    const sent = outcomes.length - failures.length;
    if (failures.length > 0)
      throw new MusterError("refused", `Sent to ${counted(sent, "agent")}. ${failures.join(" ")}`);
  }

  return (
    <Dialog
      title="Message agents"
      submit={`Send to ${counted(chosen().length, "agent")}`}
      onSubmit={send}
      onClose={props.onClose}
    >
      <TextArea label="Message" rows={4} value={text()} onChange={setText} required autofocus />
      <ul class="rows recipients">
        <Show when={all().length > 1}>
          <li>
            <Checkbox
              value={all().every(({ id }) => ticked[id])}
              onChange={(value) => setTicked(Object.fromEntries(all().map(({ id }) => [id, value])))}
            >
              <span class="dim">All but shells</span>
            </Checkbox>
          </li>
        </Show>
        <For each={live()}>
          {(agent) => (
            <li>
              <Checkbox value={ticked[agent.id] ?? false} onChange={(value) => setTicked(agent.id, value)}>
                <span class="clip">{agent.name}</span>
                <span class="grow dim clip">
                  {isShell(agent) ? "Runs it as a command" : project.provider(agent.provider)?.name}
                </span>
                <State look={agentLook(agent)} />
              </Checkbox>
            </li>
          )}
        </For>
      </ul>
    </Dialog>
  );
}
