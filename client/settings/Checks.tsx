import "./settings.css";
import { createEffect, createSignal, Index, onCleanup, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { type Check, repeatedCheck } from "../../shared/check.ts";
import type { Checks as List, ProjectConfigFile } from "../../shared/settings.ts";
import { headline } from "../../shared/text.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { State } from "../ui/State.tsx";
import { CheckRow } from "./CheckRow.tsx";
import { proposeChecks } from "./ProposedChecks.tsx";

const BLANK = { name: "", command: "" };

const isWritten = ({ name, command }: Check) => (name + command).trim() !== "";

function tidied({ name, command, folder, paths = [], minutes }: Check): Check {
  const given = paths.flatMap((path) => path.trim() || []);
  return {
    name: name.trim() || headline(command),
    command,
    minutes,
    folder: folder?.trim() || undefined,
    paths: given.length > 0 ? given : undefined,
  };
}

/** Not a form, so that a dialog's form can hold it. */
export function Checks(props: { onUnsaved?(isUnsaved: boolean): void }) {
  const project = useProject();
  const { param } = project;
  const file = createFetched(project.catalog, () => answerOf(routes.config.$get({ param })));
  // With the hash of the file that the edit began on, so that a change made since is never overwritten.
  const [edited, setEdited] = createSignal<ProjectConfigFile>();
  const [savedHash, setSavedHash] = createSignal<string>();
  const action = createAction();
  let list: HTMLUListElement | undefined;
  createEffect(() => props.onUnsaved?.(edited() !== undefined));
  onCleanup(() => props.onUnsaved?.(false));

  const shown = () => edited() ?? file.value();
  const rows = (): List => (shown()?.checks.length ? (shown()?.checks ?? []) : [BLANK]);
  const isSaved = () => !edited() && savedHash() !== undefined && savedHash() === file.value()?.hash;
  const isUntrusted = () => file.value()?.isTrusted === false && file.value()?.checks.length !== 0;

  function edit(checks: List) {
    const before = shown();
    setEdited(before && { ...before, checks });
  }
  const change = (at: number, fields: Partial<List[number]>) =>
    edit(rows().map((check, index) => (index === at ? { ...check, ...fields } : check)));

  function add() {
    edit([...rows(), BLANK]);
    list?.lastElementChild?.querySelector("input")?.focus();
  }

  async function save() {
    const checks = rows().filter(isWritten).map(tidied);
    const empty = checks.find(({ command }) => !command.trim());
    if (empty) throw new Error(`"${empty.name}" has no command. Give it one, or remove it.`);
    const repeated = repeatedCheck(checks);
    if (repeated) throw new Error(`Two checks are named "${repeated}". Rename one.`);
    file.amend(await answerOf(routes.config.$put({ param, json: { checks, hash: shown()?.hash ?? "" } })));
    setEdited(undefined);
    setSavedHash(file.value()?.hash);
  }

  /** Saving would also trust the other checks, which that dialog did not show. */
  async function take(proposed: Check[]) {
    edit([...rows().filter(isWritten), ...proposed]);
    if (!isUntrusted()) await action.run(save);
  }

  function saveOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    void action.run(save);
  }

  return (
    <section class="stack" aria-label="Checks" data-unsaved={edited() !== undefined}>
      <h2>Checks</h2>
      <p class="dim">
        Commands that exit with 0 when this project is sound. A merge needs them to pass, combos run them as
        gates, and agents that may edit can run them without asking. They are kept in{" "}
        <code>.muster/config.json</code>.
      </p>
      <Problem>{file.error() ?? file.value()?.error}</Problem>
      <Show when={file.value() && !file.value()?.error}>
        <Show when={isUntrusted()}>
          <div class="notice stack">
            <State look={{ tone: "input", word: "These checks are off until you trust them" }} />
            <p>
              {isSaved()
                ? "The file holds more than checks. Read and trust it in Settings, under Files to review."
                : "They came with the repository, or were changed outside Muster. Saving trusts them."}
            </p>
            {/* A field may show only the start of a command. */}
            <pre class="listing">
              {file
                .value()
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
                onChange={(fields) => change(at, fields)}
                onRemove={() => edit(rows().toSpliced(at, 1))}
                onKeyDown={saveOnEnter}
              />
            )}
          </Index>
        </ul>
        <Problem>{edited() || isUntrusted() ? action.error() : undefined}</Problem>
        <div class="line">
          <button type="button" class="button" onClick={() => action.run(save)}>
            Save checks
          </button>
          <button type="button" class="button quiet" onClick={add}>
            Add a check
          </button>
          <button type="button" class="button quiet" onClick={() => proposeChecks(take)}>
            Propose from CI…
          </button>
          <Show when={edited()}>
            <button type="button" class="button quiet dim" onClick={() => setEdited(undefined)}>
              Discard
            </button>
          </Show>
          <output class="dim">{isSaved() && "Saved"}</output>
        </div>
      </Show>
    </section>
  );
}
