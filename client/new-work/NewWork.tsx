import "./new-work.css";
import { useNavigate } from "@solidjs/router";
import { createSignal, For } from "solid-js";
import { MusterError } from "../../shared/error.ts";
import { useProject } from "../api/project.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { stepOf } from "../ui/arrows.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { drafts } from "../ui/drafts.ts";
import { TextArea } from "../ui/Field.tsx";
import { LOOPS, type Loop } from "./loops.ts";

export const openNewWork = () => openDialog((close) => <NewWork onClose={close} />);

function NewWork(props: { onClose(): void }) {
  const project = useProject();
  const navigate = useNavigate();
  const action = createAction();
  const [chosen, setChosen] = createSignal<Loop>();
  const draft = `new-work.${project.id}`;
  const description = () => drafts.text(draft);
  const buttons: HTMLButtonElement[] = [];
  let area!: HTMLTextAreaElement;
  let list!: HTMLFieldSetElement;

  const start = (loop: Loop) =>
    action.run(async () => {
      setChosen(loop);
      const text = description().trim();
      if (!text && loop.description === "needed") {
        area.focus();
        throw new MusterError("invalid", "Describe the work first.");
      }
      const screen = await loop.start(project, text);
      if (loop.description !== "unused") drafts.remove(draft);
      navigate(project.href(screen));
      props.onClose();
    });

  function onKey(event: KeyboardEvent) {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    const loop = LOOPS[Number(/^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1]) - 1];
    const step = stepOf(event);
    if (!loop && !step) return;
    event.preventDefault();
    if (loop && !event.repeat) void start(loop);
    if (step) (buttons[buttons.indexOf(event.target as HTMLButtonElement) + step] ?? area).focus();
  }

  return (
    <Dialog title="New work" class="new-work" onClose={props.onClose}>
      <TextArea
        label="Description"
        hint="Enter goes on to the choice, where a number starts it. Shift+Enter adds a line."
        placeholder="A question, a bug, or a batch of changes"
        rows={4}
        ref={(element) => {
          area = element;
        }}
        value={description()}
        onChange={(text) => drafts.keep(draft, text)}
        // The list itself takes the keyboard, so that a second Enter starts nothing.
        onEnter={() => list.focus()}
        autofocus
      />
      <fieldset ref={list} class="loops" aria-label="Loops" tabindex="-1" onKeyDown={onKey}>
        <For each={LOOPS}>
          {(loop, index) => (
            <button
              ref={(button) => buttons.push(button)}
              type="button"
              aria-busy={action.isBusy() && chosen() === loop}
              aria-keyshortcuts={String(index() + 1)}
              onClick={() => start(loop)}
            >
              <kbd>{index() + 1}</kbd>
              <b>{loop.name}</b>
              <span class="dim">{action.isBusy() && chosen() === loop ? "Starting…" : loop.suits}</span>
            </button>
          )}
        </For>
      </fieldset>
      <Problem>{action.error() && `${chosen()?.name} cannot start. ${action.error()}`}</Problem>
    </Dialog>
  );
}
