import { useNavigate } from "@solidjs/router";
import Ellipsis from "lucide-solid/icons/ellipsis";
import Redo from "lucide-solid/icons/redo-2";
import Undo from "lucide-solid/icons/undo-2";
import { Show } from "solid-js";
import { answerOf } from "../../../shared/answer.ts";
import { routes, useProject } from "../../api/project.ts";
import { openShortcuts } from "../../commands/open.tsx";
import { createAction } from "../../ui/action.tsx";
import { askForName, confirmThen } from "../../ui/dialogs.tsx";
import { exportJson } from "../../ui/download.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { Menu, type MenuEntry } from "../../ui/Menu.tsx";
import { State } from "../../ui/State.tsx";
import { showError } from "../../ui/toasts.tsx";
import { waveLook } from "../wave-look.ts";
import { useEditor } from "./editor.ts";
import { tidy } from "./edits.ts";

/** The plan's part of the toolbar. */
export function PlanTools(props: { onConfirm(): Promise<void> }) {
  const project = useProject();
  const navigate = useNavigate();
  const editor = useEditor();
  const { plan, wave } = editor;
  const confirming = createAction();
  const isDraft = () => wave().state === "draft";
  const rename = () => askForName("Rename the wave", plan().name, (name) => editor.set({ name }));

  function askToDelete() {
    const param = project.at(wave().id);
    const text = "Its plan is deleted. Tickets and decisions in the record stay.";
    confirmThen({ title: `Delete “${plan().name}”?`, text, submit: "Delete" }, async () => {
      await editor.save();
      await answerOf(routes.waves[":id"].$delete({ param }));
      editor.discard();
      navigate(project.href("waves"), { replace: true });
    });
  }

  const entries = (): MenuEntry[] => [
    { label: "Download as a file", act: () => exportJson(tidy(plan())) },
    { label: "Keys", shortcut: "page.shortcuts", act: openShortcuts },
    isDraft() && "separator",
    isDraft() && { label: "Delete the draft…", act: askToDelete },
  ];

  function describeSaving() {
    if (editor.error()) return "Not saved";
    return editor.isUnsaved() ? "Saving…" : "Saved";
  }

  return (
    <>
      <h1 class="line">
        <button type="button" class="clip" title="Rename" disabled={editor.isClosed()} onClick={rename}>
          {plan().name}
        </button>
      </h1>
      <State look={waveLook(wave())} />
      <span class="grow" />
      <Show when={!editor.isClosed()}>
        <output class="dim state" aria-label="Saving" aria-live="off">
          {describeSaving()}
        </output>
        <IconButton label="Undo" shortcut="page.undo" isIdle={!editor.canUndo()} onClick={editor.undo}>
          <Undo />
        </IconButton>
        <IconButton label="Redo" shortcut="page.redo" isIdle={!editor.canRedo()} onClick={editor.redo}>
          <Redo />
        </IconButton>
      </Show>
      <Menu label="More" entries={entries()}>
        <Ellipsis />
      </Menu>
      <Show when={!editor.isClosed() && (!wave().isConfirmed || editor.isUnsaved())}>
        <button
          type="button"
          class="button primary"
          aria-busy={confirming.isBusy()}
          onClick={() => confirming.run(() => props.onConfirm().catch(showError))}
        >
          {isDraft() ? "Confirm…" : "Confirm again…"}
        </button>
      </Show>
    </>
  );
}
