import "./settings.css";
import { createEffect, Index, onCleanup, Show } from "solid-js";
import type { Check } from "../../shared/check.ts";
import { repeatedName } from "../../shared/command.ts";
import { headline } from "../../shared/text.ts";
import { Problem } from "../ui/action.tsx";
import { State } from "../ui/State.tsx";
import { CheckRow } from "./CheckRow.tsx";
import { createConfigEdit } from "./edit.ts";
import { proposeChecks } from "./ProposedChecks.tsx";
import { SaveBar } from "./SaveBar.tsx";

const BLANK = { name: "", command: "" };

const isWritten = ({ name, command }: Check) => (name + command).trim() !== "";

const tidied = ({ name, folder, ...rest }: Check): Check => ({
  name: name.trim() || headline(rest.command),
  ...rest,
  folder: folder?.trim() || undefined,
});

function changeOf(rows: Check[]) {
  const checks = rows.filter(isWritten).map(tidied);
  const empty = checks.find(({ command }) => !command.trim());
  if (empty) throw new Error(`"${empty.name}" has no command. Give it one, or remove it.`);
  const hasty = checks.find(({ minutes }) => minutes !== undefined && minutes <= 0);
  if (hasty) throw new Error(`"${hasty.name}" has no time to run. Give it more than 0 minutes.`);
  const repeated = repeatedName(checks);
  if (repeated) throw new Error(`Two checks are named "${repeated}". Rename one.`);
  return { checks };
}

/** Not a form, so that a dialog's form can hold it. */
export function Checks(props: { onUnsaved?(isUnsaved: boolean): void }) {
  const edit = createConfigEdit(({ checks }) => checks, changeOf);
  let list: HTMLUListElement | undefined;
  createEffect(() => props.onUnsaved?.(edit.isEdited()));
  onCleanup(() => props.onUnsaved?.(false));

  function rows(): Check[] {
    const checks = edit.value() ?? [];
    return checks.length > 0 ? checks : [BLANK];
  }
  const isUntrusted = () => edit.file()?.isTrusted === false && edit.file()?.checks.length !== 0;

  function add() {
    edit.change([...rows(), BLANK]);
    list?.lastElementChild?.querySelector("input")?.focus();
  }

  /** Saving would also trust the other checks, which that dialog did not show. */
  async function take(proposed: Check[]) {
    edit.change([...rows().filter(isWritten), ...proposed]);
    if (!isUntrusted()) await edit.save();
  }

  function saveOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    void edit.save();
  }

  return (
    <section class="stack" aria-label="Checks">
      <h2>Checks</h2>
      <p class="dim">
        Commands that exit with 0 when this project is sound. A merge needs them to pass, combos run them as
        gates, and agents that may edit can run them without asking. They are kept in{" "}
        <code>.muster/config.json</code>.
      </p>
      <Problem>{edit.fileError()}</Problem>
      <Show when={edit.file()}>
        <Show when={isUntrusted()}>
          <div class="notice stack">
            <State look={{ tone: "input", word: "These checks are off until you trust them" }} />
            <p>
              {edit.isSaved()
                ? "The file holds more than checks. Read and trust it in Settings, under Files to review."
                : "They came with the repository, or were changed outside Muster. Saving trusts them."}
            </p>
            {/* A field may show only the start of a command. */}
            <pre class="listing">
              {edit
                .file()
                ?.checks.map(({ command }) => command)
                .join("\n")}
            </pre>
          </div>
        </Show>
        <ul class="stack" ref={list}>
          <Index each={rows()}>
            {(check, at) => (
              <CheckRow
                check={check()}
                number={at + 1}
                onChange={(fields) => edit.change(rows().with(at, { ...check(), ...fields }))}
                onRemove={() => edit.change(rows().toSpliced(at, 1))}
                onKeyDown={saveOnEnter}
              />
            )}
          </Index>
        </ul>
        <SaveBar of={edit} label="Save checks">
          <button type="button" class="button quiet" onClick={add}>
            Add a check
          </button>
          <button type="button" class="button quiet" onClick={() => proposeChecks(take)}>
            Propose from CI…
          </button>
        </SaveBar>
      </Show>
    </section>
  );
}
