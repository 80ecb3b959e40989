import X from "lucide-solid/icons/x";
import { For, Index, Show } from "solid-js";
import { IconButton } from "../../ui/IconButton.tsx";
import { useEditor } from "./editor.ts";

/** A field for each command, since one may have several lines. The last is always blank, for one more. */
export function VerifyCommands(props: {
  value: string[];
  onChange(commands: string[] | undefined, field?: string): void;
}) {
  let list!: HTMLFieldSetElement;
  const { checks } = useEditor();
  const set = (commands: string[], field?: string) =>
    props.onChange(commands.length ? commands : undefined, field);
  const isDefault = () => !props.value.some((command) => command.trim());

  function toNext(event: KeyboardEvent, at: number) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    list.querySelectorAll("textarea")[at + 1]?.focus();
  }

  return (
    <fieldset ref={list} class="field verify-commands">
      <legend>Verify commands</legend>
      <Index each={[...props.value, ""]}>
        {(command, at) => (
          <div class="line">
            <textarea
              class="control"
              rows={1}
              spellcheck={false}
              aria-label={`Verify command ${at + 1}`}
              placeholder={at === 0 ? "A command that must exit 0" : "One more"}
              value={command()}
              onInput={(event) =>
                set(props.value.toSpliced(at, 1, event.currentTarget.value), `verify ${at}`)
              }
              onKeyDown={(event) => toNext(event, at)}
            />
            <Show when={at < props.value.length}>
              <IconButton label="Remove this command" onClick={() => set(props.value.toSpliced(at, 1))}>
                <X />
              </IconButton>
            </Show>
          </div>
        )}
      </Index>
      <Show
        when={checks().length > 0}
        fallback={isDefault() && <small>The project has no checks to take their place.</small>}
      >
        <Show when={isDefault()} fallback={<small>The project's checks run as well.</small>}>
          <small>Without any, the project's checks:</small>
          <For each={checks()}>{({ command }) => <code class="words">{command}</code>}</For>
        </Show>
      </Show>
    </fieldset>
  );
}
