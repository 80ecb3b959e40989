import ChevronDown from "lucide-solid/icons/chevron-down";
import Ellipsis from "lucide-solid/icons/ellipsis";
import Keyboard from "lucide-solid/icons/keyboard";
import Plus from "lucide-solid/icons/plus";
import Redo2 from "lucide-solid/icons/redo-2";
import Undo2 from "lucide-solid/icons/undo-2";
import { batch, Show } from "solid-js";
import type { Combo } from "../../shared/combo.ts";
import { counted } from "../../shared/text.ts";
import { useProject } from "../api/project.ts";
import { hintOf, pressedBy, withKeys } from "../commands/keymap.ts";
import { openShortcuts } from "../commands/open.tsx";
import { confirmThen } from "../ui/dialogs.tsx";
import { exportJson } from "../ui/download.ts";
import { FileInput } from "../ui/FileInput.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { Menu, type MenuEntry } from "../ui/Menu.tsx";
import { type Choice, openPicker } from "../ui/Picker.tsx";
import { State } from "../ui/State.tsx";
import { showError } from "../ui/toasts.tsx";
import { focusInspector } from "./actions.ts";
import { useBuilder } from "./builder.ts";
import { validOf } from "./form.ts";
import { PastRuns } from "./PastRuns.tsx";
import { isBlocking } from "./problems.ts";
import { openRun } from "./RunDialog.tsx";
import { readCombo } from "./read-combo.ts";

const OWNERS = {
  user: "Saved for you",
  project: "Saved in this repository",
  "built-in": "Comes with Muster",
};

export function Toolbar() {
  let chooser!: HTMLInputElement;
  const project = useProject();
  const builder = useBuilder();
  const { draft, combo, history } = builder;
  const blocking = () => builder.problems.all().filter(isBlocking);
  const standing = () =>
    draft.isChanged() ? "Not saved" : draft.file() && OWNERS[draft.file()?.scope ?? "user"];

  const show = (open: () => void) =>
    batch(() => {
      open();
      builder.goTo();
    });
  const add = (added: Combo) => show(() => draft.add(added));

  function addAndName(added: Combo) {
    draft.add(added);
    rename();
  }

  function openList(anchor: Element) {
    const files = project.catalog()?.combos ?? [];
    const entry = (key: string, label: string, hint: string): Choice => ({
      label,
      hint,
      isChosen: key === draft.key(),
      act: () => show(() => draft.open(key)),
    });
    const unsaved = draft.unsaved().map(([key, { combo }]) => entry(key, combo.name, "Not saved"));
    const saved = files
      .filter(({ file }) => !draft.unsaved().some(([key]) => key === file))
      .map(({ file, name, scope, error }) =>
        error
          ? { label: name, hint: "Not usable", act: () => showError(error) }
          : entry(file, name, OWNERS[scope]),
      );
    const create = (name: string) => ({ label: `New combo “${name}”`, act: () => add({ name, steps: [] }) });
    openPicker({ title: "Open a combo", choices: [...unsaved, ...saved], create, anchor });
  }

  function remove() {
    const text = draft.file()
      ? "Its runs stay. A copy is kept in the backups folder of MUSTER_HOME."
      : "It has never been saved, so no copy is kept.";
    confirmThen({ title: `Delete ${combo().name}?`, text, submit: "Delete" }, draft.delete);
  }

  function rename() {
    builder.choose();
    focusInspector(true);
  }

  function nextProblem() {
    const names = [...new Set(blocking().map(({ step }) => step))];
    builder.goTo(names[(names.indexOf(builder.chosen()?.name) + 1) % names.length]);
  }

  async function run() {
    if (!draft.isChanged() || (await builder.save())) openRun({ file: draft.key() });
  }

  const entries = (): MenuEntry[] => [
    { label: "Rename", act: rename },
    { label: "Duplicate", act: () => addAndName(combo()) },
    "separator",
    { label: "Import a file…", act: () => chooser.click() },
    { label: "Export as JSON", act: () => exportJson(validOf(draft.form())) },
    "separator",
    { label: "Discard the changes", disabled: !draft.isChanged() || !draft.saved(), act: builder.discard },
    { label: "Delete…", disabled: draft.file()?.scope === "built-in", act: remove },
  ];

  return (
    <div class="toolbar">
      <button
        type="button"
        class="button quiet title"
        title={withKeys("Open a combo", "combos.open")}
        {...pressedBy("combos.open")}
        onClick={(event) => openList(event.currentTarget)}
      >
        <h1 class="clip">{combo().name || "Unnamed"}</h1>
        <ChevronDown />
      </button>
      <IconButton
        label="New combo"
        shortcut="combos.new"
        onClick={() => addAndName({ name: "New combo", steps: [] })}
      >
        <Plus />
      </IconButton>
      <Menu label="Combo actions" about={combo().name} placement="bottom-start" entries={entries()}>
        <Ellipsis />
      </Menu>
      <span class="dim clip ownership">{standing()}</span>
      <PastRuns name={draft.file()?.name} />
      <span class="grow" />
      <Show when={blocking().length > 0}>
        <button type="button" class="button quiet" title="Go to the next one" onClick={nextProblem}>
          <State look={{ tone: "error", word: counted(blocking().length, "problem") }} />
        </button>
      </Show>
      <IconButton label="Keys" shortcut="page.shortcuts" onClick={openShortcuts}>
        <Keyboard />
      </IconButton>
      <IconButton label="Undo" shortcut="page.undo" isIdle={!history().canUndo()} onClick={builder.undo}>
        <Undo2 />
      </IconButton>
      <IconButton label="Redo" shortcut="page.redo" isIdle={!history().canRedo()} onClick={builder.redo}>
        <Redo2 />
      </IconButton>
      <button
        type="button"
        class="button"
        title={hintOf("combos.save")}
        {...pressedBy("combos.save")}
        disabled={!draft.isChanged()}
        onClick={builder.save}
      >
        {draft.file()?.scope === "built-in" ? "Save my copy" : "Save"}
      </button>
      <button
        type="button"
        class="button primary"
        title={draft.isChanged() ? withKeys("Saves it first", "combos.run") : hintOf("combos.run")}
        {...pressedBy("combos.run")}
        disabled={combo().steps.length === 0}
        onClick={run}
      >
        Run…
      </button>
      <FileInput
        ref={chooser}
        accept=".json,.json5,.jsonc"
        onFiles={([file]) => readCombo(file).then(add, showError)}
      />
    </div>
  );
}
