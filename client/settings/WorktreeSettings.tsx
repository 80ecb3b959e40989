import "../worktrees/worktrees.css";
import { Show } from "solid-js";
import * as v from "valibot";
import type { NamedCommand } from "../../shared/command.ts";
import { repeatedName } from "../../shared/command.ts";
import type { ProjectConfigFile } from "../../shared/settings.ts";
import { WorktreeConfig } from "../../shared/worktree-config.ts";
import { Problem } from "../ui/action.tsx";
import { TextArea, TextField } from "../ui/Field.tsx";
import { State } from "../ui/State.tsx";
import { createConfigEdit } from "./edit.ts";
import { NamedCommands } from "./NamedCommands.tsx";
import { SaveBar } from "./SaveBar.tsx";

type Draft = Record<"branch" | "base" | "copy" | "setup" | "teardown", string> & {
  commands: NamedCommand[];
};

function draftOf({ commands, worktree }: ProjectConfigFile): Draft {
  const { branch, base = "", copy, setup = "", teardown = "" } = worktree;
  return { commands, branch, base, copy: copy.join("\n"), setup, teardown };
}

const given = (text?: string) => text?.trim() || undefined;

function changeOf({ commands, branch, base, copy, setup, teardown }: Draft) {
  const named = commands.filter(({ name, command }) => given(name + command));
  if (named.some(({ name, command }) => !given(name) || !given(command)))
    throw new Error("Each named command needs a name and a command. Fill in both, or remove it.");
  const twice = repeatedName(named.map(({ name }) => ({ name: name.trim() })));
  if (twice) throw new Error(`Two commands are named "${twice}". Rename one.`);
  return {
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
  const edit = createConfigEdit(draftOf, changeOf);

  function form(draft: () => Draft) {
    const field = <Key extends keyof Draft>(key: Key) => ({
      get value() {
        return draft()[key];
      },
      onChange: (value: Draft[Key]) => edit.change({ ...draft(), [key]: value }),
    });
    return (
      <form class="stack">
        <Show when={edit.file()?.isTrusted === false}>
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
        <SaveBar of={edit} label="Save worktree settings" submits />
      </form>
    );
  }

  return (
    <section class="stack worktree-settings" aria-label="Worktrees">
      <h2>Worktrees</h2>
      <p class="dim">
        How this project's worktrees are made and removed. Kept in <code>.muster/config.json</code>.
      </p>
      <Problem>{edit.fileError()}</Problem>
      <Show when={edit.value()}>{form}</Show>
    </section>
  );
}
