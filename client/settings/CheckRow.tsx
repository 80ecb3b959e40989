import FolderTree from "lucide-solid/icons/folder-tree";
import X from "lucide-solid/icons/x";
import { createSignal, Show } from "solid-js";
import type { Check } from "../../shared/check.ts";
import { IconButton } from "../ui/IconButton.tsx";

type Props = {
  check: Check;
  number: number;
  onChange(fields: Partial<Check>): void;
  onRemove(): void;
  onKeyDown(event: KeyboardEvent): void;
};

// A comma inside braces belongs to its glob.
const SEPARATOR = /,(?![^{]*\}) ?/;

export function CheckRow(props: Props) {
  const [isAsked, setAsked] = createSignal(false);
  const isNarrowed = () => props.check.folder !== undefined || props.check.paths !== undefined;
  // As typed, so that a comma or a space that has just been deleted does not come back.
  const [typed, setTyped] = createSignal("");
  const pathsText = () => {
    const paths = props.check.paths ?? [];
    return typed().split(SEPARATOR).join() === paths.join() ? typed() : paths.join(", ");
  };
  let folderField: HTMLInputElement | undefined;
  return (
    <li class="check-row narrowable">
      <input
        class="control"
        aria-label={`Name of check ${props.number}`}
        placeholder="Name"
        autocomplete="off"
        value={props.check.name}
        onInput={(event) => props.onChange({ name: event.currentTarget.value })}
        onKeyDown={props.onKeyDown}
      />
      <textarea
        class="control"
        aria-label={`Command of check ${props.number}`}
        placeholder="A command, such as npm test"
        spellcheck={false}
        rows={props.check.command.split("\n").length}
        value={props.check.command}
        onInput={(event) => props.onChange({ command: event.currentTarget.value })}
        onKeyDown={props.onKeyDown}
      />
      <IconButton
        label={`Set the folder and paths of check ${props.number}`}
        onClick={() => {
          setAsked(!isAsked());
          folderField?.focus();
        }}
      >
        <FolderTree size={14} />
      </IconButton>
      <IconButton label={`Remove check ${props.number}`} onClick={() => props.onRemove()}>
        <X size={14} />
      </IconButton>
      <Show when={isAsked() || isNarrowed()}>
        <div class="check-scope">
          <label class="line">
            <span class="dim">In</span>
            <input
              ref={folderField}
              class="control"
              aria-label={`Folder of check ${props.number}`}
              placeholder="the project's folder"
              autocomplete="off"
              spellcheck={false}
              value={props.check.folder ?? ""}
              onInput={(event) => props.onChange({ folder: event.currentTarget.value })}
              onKeyDown={props.onKeyDown}
            />
          </label>
          <label class="line">
            <span class="dim">for changes to</span>
            <input
              class="control"
              aria-label={`Paths of check ${props.number}`}
              placeholder="any file, or: web, !**/*.md"
              autocomplete="off"
              spellcheck={false}
              value={pathsText()}
              onInput={(event) =>
                props.onChange({ paths: setTyped(event.currentTarget.value).split(SEPARATOR) })
              }
              onKeyDown={props.onKeyDown}
            />
          </label>
        </div>
      </Show>
    </li>
  );
}
