import { createSignal, For, type JSX, onCleanup } from "solid-js";
import { Dialog } from "./Dialog.tsx";
import { TextField } from "./Field.tsx";

type Opened = (close: () => void) => JSX.Element;
const [opened, setOpened] = createSignal<Opened[]>([]);

export const openDialog = (dialog: Opened) => void setOpened((all) => [...all, dialog]);

/** Where dialogs render, and so whose context they see. */
export function Dialogs() {
  onCleanup(() => setOpened([]));
  return (
    <For each={opened()}>
      {(dialog) => dialog(() => setOpened((all) => all.filter((other) => other !== dialog)))}
    </For>
  );
}

type Question = { title: string; text: string; submit: string; focusesSubmit?: boolean };

export const confirmThen = (ask: Question, act: () => unknown) =>
  openDialog((close) => (
    <Dialog
      title={ask.title}
      submit={ask.submit}
      focusesSubmit={ask.focusesSubmit}
      onSubmit={act}
      onClose={close}
    >
      <p class="dim">{ask.text}</p>
    </Dialog>
  ));

export const askForName = (title: string, initial: string, act: (name: string) => unknown) =>
  openDialog((close) => {
    const [name, setName] = createSignal(initial);
    return (
      <Dialog title={title} submit="Save" onSubmit={() => act(name().trim())} onClose={close}>
        <TextField label="Name" value={name()} onChange={setName} required autofocus />
      </Dialog>
    );
  });
