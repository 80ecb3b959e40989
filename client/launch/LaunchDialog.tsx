import { createSignal, Show } from "solid-js";
import * as v from "valibot";
import type { Agent } from "../../shared/agent.ts";
import { answerOf } from "../../shared/answer.ts";
import { LaunchChoices } from "../../shared/preset.ts";
import { routes, useProject } from "../api/project.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { Select } from "../ui/Field.tsx";
import { createStored } from "../ui/stored.ts";
import type { Beside } from "../wall/placement.ts";
import { useWall } from "../wall/wall.ts";
import {
  ChoiceFields,
  type Choices,
  firstProvider,
  hasNoModes,
  modeOf,
  providerOf,
} from "./ChoiceFields.tsx";
import { createGoAhead, GoAhead } from "./GoAhead.tsx";
import { openPreset } from "./PresetDialog.tsx";
import { TicketSelect } from "./TicketSelect.tsx";
import { WhereFields } from "./WhereFields.tsx";
import { createWhere, mayWrite } from "./where.ts";

type Options = { ticket?: string; preset?: string; on?: string; beside?: Beside };

const lastChoices = createStored("launch", v.omit(LaunchChoices, ["prompt"]), {});

// What was typed outlives the dialog, so that a stray Esc loses nothing.
let unsent: string | undefined;

export const openLaunch = (options: Options = {}) =>
  openDialog((close) => <LaunchDialog {...options} onClose={close} />);

function LaunchDialog(props: Options & { onClose(): void }) {
  const project = useProject();
  const wall = useWall();
  const [ticket, setTicket] = createSignal(props.ticket);
  const goAhead = createGoAhead(ticket);
  const [chosenPreset, setPreset] = createSignal(props.preset);
  const [changed, setChanged] = createSignal<Choices>(unsent ? { prompt: unsent } : {});
  const presets = () => project.catalog()?.presets ?? [];
  const lastPreset = () =>
    presets().find(
      ({ name, value }) => name === lastChoices.value().preset && value && value.mode !== "full",
    );
  const preset = () => chosenPreset() ?? lastPreset()?.name ?? "";
  const where = createWhere({
    ticket,
    on: props.on,
    needsOwnTree: () => ticket() !== undefined && mayWrite(modeOf(project, choices())),
  });
  let started: Agent | undefined;

  function choices(): Choices {
    const { name: _name, ...saved } = presets().find(({ name }) => name === preset())?.value ?? { name: "" };
    const { preset: _preset, ...last } = lastChoices.value();
    const usual = project.provider(last.provider)?.available ? last : { provider: firstProvider(project) };
    return { ...(preset() ? saved : usual), ...changed() };
  }

  function choosePreset(name: string) {
    setPreset(name);
    // What the user has typed is theirs, and outlasts a change of preset.
    setChanged(({ prompt }) => (prompt ? { prompt } : {}));
  }

  async function start() {
    const { provider, model, mode, headless } = choices();
    const name = ticket() ? undefined : preset() || undefined;
    // The dialog has said that such a CLI runs as it is.
    const asShown = !provider && hasNoModes(providerOf(project, choices())) && { mode: undefined };
    const json = {
      ...choices(),
      ...asShown,
      name,
      ticket: ticket(),
      goAhead: goAhead.isGiven(),
      ...(await where.asked()),
    };
    started = await answerOf(routes.agents.$post({ param: project.param, json }));
    // Full access is chosen anew each time.
    lastChoices.set({
      preset: preset() || undefined,
      provider,
      model,
      headless,
      mode: mode === "full" ? undefined : mode,
    });
  }

  // A closing dialog gives the focus back, so the new tile takes it only afterwards.
  function close() {
    const { beside } = props;
    unsent = started ? undefined : changed().prompt;
    props.onClose();
    if (started) wall.show(started, beside);
  }

  return (
    <Dialog
      title="New agent"
      submit="Start"
      cannotSubmit={goAhead.isMissing() || where.isMissing()}
      onSubmit={start}
      onClose={close}
      aside={
        <button type="button" class="button quiet dim" onClick={() => openPreset({ choices: choices() })}>
          Save as a preset…
        </button>
      }
    >
      <div class="fields">
        <TicketSelect value={ticket()} onChange={setTicket} />
        <Show when={presets().length > 0}>
          <Select
            label="Preset"
            options={[
              { id: "", label: "None" },
              ...presets().map(({ name, error }) => ({
                id: name,
                label: name,
                disabled: error !== undefined,
              })),
            ]}
            value={preset()}
            onChange={choosePreset}
          />
        </Show>
      </div>
      <ChoiceFields
        value={choices()}
        onChange={(change) => setChanged((before) => ({ ...before, ...change }))}
        promptHint={`${ticket() ? "Anything to add to the ticket" : "What should it do"}? Type / for a skill.\nEnter starts it. Shift+Enter adds a line.`}
        submitsOnEnter
        autofocus
      />
      <WhereFields of={where} />
      <GoAhead of={goAhead} />
    </Dialog>
  );
}
