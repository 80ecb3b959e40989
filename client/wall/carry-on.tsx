import { createSignal } from "solid-js";
import type { Agent } from "../../shared/agent.ts";
import { answerOf } from "../../shared/answer.ts";
import { singleSteps } from "../../shared/run.ts";
import { type Project, routes, useProject } from "../api/project.ts";
import { ChoiceFields, type Choices } from "../launch/ChoiceFields.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { useWall } from "./wall.ts";

export const resume = (project: Project, { id }: Agent, atReset?: true) =>
  answerOf(routes.agents[":id"].resume.$post({ param: project.at(id), json: { atReset } }));

/** Not once its run has moved on, or another agent has taken its work. */
export function hasOpenWork(project: Project, { id, run }: Agent) {
  const step = singleSteps(project.runs.get(run)?.steps ?? []).find(({ agent }) => agent === id);
  return run ? step !== undefined && step.state !== "succeeded" : project.heirsOf(id).length === 0;
}

export const openContinue = (agent: Agent) =>
  openDialog((close) => <ContinueDialog agent={agent} onClose={close} />);

function ContinueDialog(props: { agent: Agent; onClose(): void }) {
  const project = useProject();
  const wall = useWall();
  const { id, provider, mode, headless } = props.agent;
  const other = project
    .catalog()
    ?.providers.find((found) => found.available && !found.shell && found.id !== provider);
  const [choices, setChoices] = createSignal<Choices>({ provider: other?.id ?? provider, mode, headless });
  let heir: Agent | undefined;

  async function submit() {
    const { provider = "", model, mode, headless } = choices();
    const json = { provider, model, headless, mode: mode ?? project.provider(provider)?.defaultMode };
    heir = await answerOf(routes.agents[":id"].continue.$post({ param: project.at(id), json }));
  }

  function close() {
    props.onClose();
    if (heir) wall.show(heir, heir.run ? undefined : { tile: id, side: "within" });
  }

  return (
    <Dialog title={`Continue ${props.agent.name} with…`} submit="Continue" onSubmit={submit} onClose={close}>
      <p class="dim">
        {props.agent.alive && "This stops the agent. "}A new agent takes over its folder and ticket, and is
        given its task and the end of its terminal.
      </p>
      <ChoiceFields
        value={choices()}
        onChange={(change) => setChoices((before) => ({ ...before, ...change }))}
        withoutPrompt
        withoutRoles
      />
    </Dialog>
  );
}
