import "./palette.css";
import Search from "lucide-solid/icons/search";
import { createSignal, onMount, Suspense, useContext } from "solid-js";
import { ProjectContext } from "../../api/project.ts";
import { openDialog } from "../../ui/dialogs.tsx";
import { lazy } from "../../ui/lazy.ts";
import { keysOf, pressed } from "../keymap.ts";

// The field is not lazy: what is typed while the rest loads must not reach a terminal or the board.
const Results = lazy(async () => ({ default: (await import("./Results.tsx")).Results }));

export const openPalette = () => openDialog((close) => <Palette onClose={close} />);

function Palette(props: { onClose(): void }) {
  let dialog!: HTMLDialogElement;
  const focused = document.activeElement;
  const [field, setField] = createSignal<HTMLInputElement>();
  const [text, setText] = createSignal("");
  const [isEntered, setEntered] = createSignal(false);
  const invitation = useContext(ProjectContext)
    ? "Search actions, tickets, agents and combos"
    : "Search actions and projects";
  onMount(() => dialog.showModal());

  function onKey(event: KeyboardEvent) {
    const chord = pressed(event) ?? "";
    if (chord === "Enter") setEntered(!event.repeat);
    else if (keysOf("app.palette").includes(chord)) event.repeat || dialog.close();
    else return;
    event.preventDefault();
  }

  return (
    <dialog
      ref={dialog}
      class="picker command-palette"
      aria-label="Command palette"
      onClose={() => props.onClose()}
      onKeyDown={onKey}
      onClick={(event) => event.target === dialog && dialog.close()}
    >
      <label class="line">
        <Search class="dim" />
        <input
          ref={setField}
          role="combobox"
          aria-label={invitation}
          aria-expanded="true"
          aria-autocomplete="list"
          aria-controls="palette-results"
          placeholder={invitation}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          enterkeyhint="go"
          maxLength={200}
          autofocus
          onInput={(event) => [setEntered(false), setText(event.currentTarget.value)]}
        />
      </label>
      <Suspense>
        <Results
          field={field()}
          focused={focused}
          text={text()}
          isEntered={isEntered()}
          close={() => dialog.close()}
        />
      </Suspense>
    </dialog>
  );
}
