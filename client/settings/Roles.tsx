import "./settings.css";
import { createUniqueId, For, Index, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { RoleHolder } from "../../shared/config.ts";
import { ROLE_NAMES, Role } from "../../shared/preset.ts";
import type { RoleChoice } from "../../shared/settings.ts";
import { routes, useProject } from "../api/project.ts";
import { createAction, Problem } from "../ui/action.tsx";

const DUTIES: Record<Role, string> = {
  worker: "Plans, builds and researches",
  reviewer: "Judges the worker's work",
  "second-reviewer": "Reads beside the reviewer",
  "third-reviewer": "Reads beside them both",
  "cheap-reviewer": "Skims for slips",
};

type Offer = { label: string; choice: RoleChoice };

function RoleRow(props: { role: Role; holder: RoleHolder }) {
  const project = useProject();
  const action = createAction();
  const models = createUniqueId();
  const provider = () => project.provider(props.holder.provider);
  const name = () => provider()?.name ?? props.holder.provider;
  const hasOwnModel = () => !props.holder.isAutomatic && !props.holder.preset;

  function chosen(): RoleChoice {
    const { isAutomatic, preset, provider } = props.holder;
    if (isAutomatic) return {};
    return preset ? { preset } : { provider };
  }
  const isChosen = ({ choice }: Offer) => JSON.stringify(choice) === JSON.stringify(chosen());

  function offers(): Offer[] {
    const { providers = [], presets = [] } = project.catalog() ?? {};
    const all = [
      { label: props.holder.isAutomatic && name() ? `Automatic: ${name()}` : "Automatic", choice: {} },
      ...providers
        .filter(({ available, shell }) => available && !shell)
        .map(({ id, name }) => ({ label: name, choice: { provider: id } })),
      ...presets
        .filter(({ value }) => value?.provider && !project.provider(value.provider)?.shell)
        .map(({ name }) => ({ label: `Preset: ${name}`, choice: { preset: name } })),
    ];
    const label = props.holder.preset ? `Preset: ${props.holder.preset}` : `${name()} (not available)`;
    return all.some(isChosen) ? all : [...all, { label, choice: chosen() }];
  }

  // One after another, so that the last of several quick choices is the one that holds.
  let saving = Promise.resolve(true);
  function choose(choice: RoleChoice) {
    const json = { role: props.role, choice };
    const save = async () => {
      await answerOf(routes.roles.$put({ param: project.param, json }));
      await project.refreshCatalog();
    };
    saving = saving.then(() => action.run(save));
    return saving;
  }

  async function chooseOffer(select: HTMLSelectElement) {
    const isSaved = await choose(offers()[select.selectedIndex]?.choice ?? {});
    if (!isSaved) select.selectedIndex = offers().findIndex(isChosen);
  }

  return (
    <li class="role" aria-label={ROLE_NAMES[props.role]}>
      <div>
        <div class="line">
          {ROLE_NAMES[props.role]}
          <Show when={props.holder.isSameVendor}>
            <span class="tag" title="The worker's CLI, in a fresh conversation">
              Same vendor
            </span>
          </Show>
        </div>
        <p class="dim">{DUTIES[props.role]}</p>
      </div>
      <select class="control" aria-label="Taken by" onChange={(event) => chooseOffer(event.currentTarget)}>
        <Index each={offers()}>
          {(offer) => <option selected={isChosen(offer())}>{offer().label}</option>}
        </Index>
      </select>
      <input
        class="control"
        aria-label="Model"
        autocomplete="off"
        list={models}
        placeholder={provider()?.defaultModel ?? "Default model"}
        disabled={!hasOwnModel()}
        value={props.holder.model ?? ""}
        onChange={(event) => choose({ ...chosen(), model: event.currentTarget.value.trim() || undefined })}
      />
      <datalist id={models}>
        <Index each={provider()?.models}>{(model) => <option value={model().id} />}</Index>
      </datalist>
      <Problem>{action.error() ?? (props.holder.isAutomatic ? undefined : props.holder.error)}</Problem>
    </li>
  );
}

export function Roles() {
  const project = useProject();
  // Said once, since the other roles follow the worker.
  const vacancy = () => {
    const worker = project.catalog()?.roles.worker;
    return worker?.isAutomatic ? worker.error : undefined;
  };
  return (
    <section class="stack" aria-label="Roles">
      <h2>Roles</h2>
      <p class="dim">
        Built-in combos and presets name a role, not a CLI. Left to itself, Muster takes the reviewer from
        another vendor than the worker, if you have one.
      </p>
      <Show when={vacancy()}>
        <p>{vacancy()}</p>
      </Show>
      <Show when={project.catalog()?.roles}>
        {(roles) => (
          <ul class="rows">
            <For each={Role.options}>{(role) => <RoleRow role={role} holder={roles()[role]} />}</For>
          </ul>
        )}
      </Show>
    </section>
  );
}
