import "../worktrees/worktrees.css";
import { createSignal, Show } from "solid-js";
import * as v from "valibot";
import { answerOf } from "../../shared/answer.ts";
import type { NamedCommand } from "../../shared/command.ts";
import type { ProjectConfigFile } from "../../shared/settings.ts";
import { WorktreeConfig } from "../../shared/worktree-config.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { TextArea, TextField } from "../ui/Field.tsx";
import { State } from "../ui/State.tsx";
import { EditorSetting } from "./EditorSetting.tsx";
import { NamedCommands } from "./NamedCommands.tsx";

/** With the hash of the file that the edit began on, so that a change made since is never overwritten. */
type Draft = Record<"hash" | "branch" | "base" | "copy" | "setup" | "teardown", string> & {
  commands: NamedCommand[];
};

function draftOf({ hash, commands, worktree }: ProjectConfigFile): Draft {
  const { branch, base = "", copy, setup = "", teardown = "" } = worktree;
  return { hash, commands, branch, base, copy: copy.join("\n"), setup, teardown };
}

const given = (text?: string) => text?.trim() || undefined;

function changeOf({ hash, commands, branch, base, copy, setup, teardown }: Draft) {
  const named = commands.filter(({ name, command }) => given(name + command));
  if (named.some(({ name, command }) => !given(name) || !given(command)))
    throw new Error("Each named command needs a name and a command. Fill in both, or remove it.");
  const twice = named.find(
    ({ name }, at) => named.findIndex((other) => other.name.trim() === name.trim()) < at,
  );
  if (twice) throw new Error(`Two commands are named "${twice.name}". Rename one.`);
  return {
    hash,
    commands: named.map((one) => ({ ...one, folder: given(one.folder) })),
    worktree: {
      branch: given(branch) ?? v.getDefault(WorktreeConfig.entries.branch),
      base: given(base),
      setup: given(setup),
      teardown: given(teardown),
      copy: copy.split("\n").flatMap((glob) => given(glob) ?? []),
    },
  };
}

export function WorktreeSettings() {
  const project = useProject();
  const { param } = project;
  const file = createFetched(project.catalog, () => answerOf(routes.config.$get({ param })));
  const [edited, setEdited] = createSignal<Draft>();
  const [savedHash, setSavedHash] = createSignal<string>();
  const action = createAction();
  const shown = () => {
    const known = file.value();
    return edited() ?? (known && !known.error ? draftOf(known) : undefined);
  };
  const isSaved = () => !edited() && savedHash() !== undefined && savedHash() === file.value()?.hash;
  const isUntrusted = () => file.value()?.isTrusted === false;

  async function save(draft: Draft) {
    file.amend(await answerOf(routes.config.$put({ param, json: changeOf(draft) })));
    setEdited(undefined);
    setSavedHash(file.value()?.hash);
  }

  function form(draft: () => Draft) {
    const field = <Key extends keyof Draft>(key: Key) => ({
      get value() {
        return draft()[key];
      },
      onChange: (value: Draft[Key]) => setEdited({ ...draft(), [key]: value }),
    });
    function submit(event: SubmitEvent) {
      event.preventDefault();
      void action.run(() => save(draft()));
    }
    return (
      <form class="stack" data-unsaved={edited() !== undefined} onSubmit={submit}>
        <Show when={isUntrusted()}>
          <div class="notice stack">
            <State look={{ tone: "input", word: "These settings are off until you trust them" }} />
            <p>
              They came with the repository, or were changed outside Muster. Read and trust the file under
              Files to review.
            </p>
          </div>
        </Show>
        <div class="fields">
          <TextField
            label="Branch name"
            hint="Takes {{name}}, {{id}}, {{ticket}} and {{date}}."
            {...field("branch")}
          />
          <TextField label="Base branch" placeholder="The one that is checked out" {...field("base")} />
        </div>
        <TextArea
          label="Files to copy"
          hint="From the checkout into each new worktree. One glob a line."
          rows={2}
          {...field("copy")}
        />
        <TextArea
          label="Set-up command"
          placeholder="Runs in each new worktree, such as npm ci"
          rows={1}
          {...field("setup")}
        />
        <TextArea
          label="Teardown command"
          placeholder="Runs before removal, such as docker compose down"
          rows={1}
          {...field("teardown")}
        />
        <NamedCommands {...field("commands")} />
        <Problem>{edited() || isUntrusted() ? action.error() : undefined}</Problem>
        <div class="line">
          <button type="submit" class="button">
            Save worktree settings
          </button>
          <Show when={edited()}>
            <button type="button" class="button quiet dim" onClick={() => setEdited(undefined)}>
              Discard
            </button>
          </Show>
          <output class="dim">{isSaved() && "Saved"}</output>
        </div>
      </form>
    );
  }

  return (
    <>
      <section class="stack worktree-settings" aria-label="Worktrees">
        <h2>Worktrees</h2>
        <p class="dim">
          How this project's worktrees are made and removed. Kept in <code>.muster/config.json</code>.
        </p>
        <Problem>{file.error() ?? file.value()?.error}</Problem>
        <Show when={shown()}>{form}</Show>
      </section>
      <EditorSetting />
    </>
  );
}
