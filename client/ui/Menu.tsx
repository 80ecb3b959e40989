import { DropdownMenu } from "@kobalte/core/dropdown-menu";
import Check from "lucide-solid/icons/check";
import { createMemo, For, type JSX, Show } from "solid-js";
import { type Command, type Entry, run, useCommands } from "../commands/commands.ts";
import { Keys } from "../commands/Keys.tsx";

export type MenuEntry = Exclude<Entry, Command> | (Command & { label: string });

type Props = {
  label: string;
  class?: string;
  placement?: "bottom-start" | "bottom-end";
  entries: MenuEntry[];
  /** What the entries act on, for the palette, which lists them too. */
  about?: string;
  /** Where the keyboard goes when the menu closes, in place of its button. */
  returnFocus?(): void;
  children: JSX.Element;
};

export function Menu(props: Props) {
  let chosen: Command | undefined;
  let button!: HTMLElement;
  useCommands(() => props.entries, { menu: () => button, about: () => props.about });

  // The action waits until the menu has given the focus back, since it may want the focus itself.
  function onClosed() {
    queueMicrotask(() => {
      const item = chosen;
      chosen = undefined;
      props.returnFocus?.();
      void run(item);
    });
  }

  return (
    <DropdownMenu placement={props.placement ?? "bottom-end"} gutter={4} modal={false}>
      <DropdownMenu.Trigger ref={button} class={props.class ?? "icon-button"} aria-label={props.label}>
        {props.children}
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content class="menu" onCloseAutoFocus={onClosed}>
          <Items
            entries={props.entries}
            onChosen={(command) => {
              chosen = command;
            }}
          />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu>
  );
}

/** Entries are made anew at each change, so items go by their labels: one that is drawn again loses the keyboard. */
function Items(props: { entries: MenuEntry[]; onChosen(command: Command): void }) {
  const commands = createMemo(() =>
    props.entries
      .filter((entry) => entry !== false && entry !== undefined)
      .map((entry) => (entry === "separator" ? undefined : entry)),
  );
  return (
    <For each={commands().map((command) => command?.label)}>
      {(label, at) => (
        <Show when={commands()[at()]} fallback={<DropdownMenu.Separator />}>
          {(command) => (
            <DropdownMenu.Item disabled={command().disabled} onSelect={() => props.onChosen(command())}>
              <span class="grow clip">{label}</span>
              <Show when={command().isChosen}>
                <Check />
              </Show>
              <Keys of={command().shortcut} />
            </DropdownMenu.Item>
          )}
        </Show>
      )}
    </For>
  );
}
