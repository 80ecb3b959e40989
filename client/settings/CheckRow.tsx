import FolderTree from "lucide-solid/icons/folder-tree";
import X from "lucide-solid/icons/x";
import { createSignal, Show } from "solid-js";
import type { Check } from "../../shared/check.ts";
import { CHECK_MINUTES } from "../../shared/check.ts";
import { NumberInput } from "../ui/Field.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { PathsInput } from "../ui/PathsInput.tsx";

type Props = {
  check: Check;
  number: number;
  onChange(fields: Partial<Check>): void;
  onRemove(): void;
  onKeyDown(event: KeyboardEvent): void;
};

export function CheckRow(props: Props) {
  const [isAsked, setAsked] = createSignal(false);
  const isNarrowed = () => (props.check.folder ?? props.check.paths ?? props.check.minutes) !== undefined;
  function narrow(fields: Partial<Check>) {
    // Emptying the last field must not take it away under the caret.
    setAsked(true);
    props.onChange(fields);
  }
  let folderField: HTMLInputElement | undefined;
  return (
    <li class="check-row">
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
        label={`Set the folder, paths and time limit of check ${props.number}`}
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
          <div class="line">
            <span class="dim">In</span>
            <input
              ref={folderField}
              class="control"
              aria-label={`Folder of check ${props.number}`}
              placeholder="the project's folder"
              autocomplete="off"
              spellcheck={false}
              value={props.check.folder ?? ""}
              onInput={(event) => narrow({ folder: event.currentTarget.value })}
              onKeyDown={props.onKeyDown}
            />
          </div>
          <div class="line">
            <span class="dim">for changes to</span>
            <PathsInput
              class="control"
              aria-label={`Paths of check ${props.number}`}
              placeholder="any file, or: web, !**/*.md"
              paths={props.check.paths}
              onPaths={(paths) => narrow({ paths })}
              onKeyDown={props.onKeyDown}
            />
          </div>
          <div class="line">
            <span class="dim">within</span>
            <NumberInput
              aria-label={`Time limit of check ${props.number}, in minutes`}
              placeholder={String(CHECK_MINUTES)}
              value={props.check.minutes}
              onChange={(minutes) => narrow({ minutes })}
              onKeyDown={props.onKeyDown}
            />
            <span class="dim">min</span>
          </div>
        </div>
      </Show>
    </li>
  );
}
