import X from "lucide-solid/icons/x";
import { Index } from "solid-js";
import type { NamedCommand } from "../../shared/command.ts";
import { PORTS_IN_RANGE } from "../../shared/worktree.ts";
import { IconButton } from "../ui/IconButton.tsx";

const OFFSETS = Array.from({ length: PORTS_IN_RANGE }, (_, offset) => offset);

export function NamedCommands(props: { value: NamedCommand[]; onChange(commands: NamedCommand[]): void }) {
  let list: HTMLUListElement | undefined;
  const change = (at: number, fields: Partial<NamedCommand>) =>
    props.onChange(props.value.map((one, index) => (index === at ? { ...one, ...fields } : one)));

  function add() {
    props.onChange([...props.value, { name: "", command: "" }]);
    list?.lastElementChild?.querySelector("input")?.focus();
  }

  return (
    <div class="field">
      <small>
        Named commands, such as a dev server. Each starts from a tile's menu, with one of its tree's ports in{" "}
        <code>$PORT</code>.
      </small>
      <ul class="stack" ref={list}>
        <Index each={props.value}>
          {(one, at) => (
            <li class="named-command">
              <input
                class="control"
                aria-label={`Name of command ${at + 1}`}
                placeholder="Name"
                autocomplete="off"
                value={one().name}
                onInput={(event) => change(at, { name: event.currentTarget.value })}
              />
              <textarea
                class="control"
                aria-label={`Command ${at + 1}`}
                placeholder="npm run dev -- --port $PORT"
                spellcheck={false}
                rows={1}
                value={one().command}
                onInput={(event) => change(at, { command: event.currentTarget.value })}
              />
              <input
                class="control"
                aria-label={`Folder of command ${at + 1}`}
                placeholder="Folder, if any"
                autocomplete="off"
                value={one().folder ?? ""}
                onInput={(event) => change(at, { folder: event.currentTarget.value })}
              />
              <select
                class="control"
                aria-label={`Port of command ${at + 1}`}
                onChange={(event) =>
                  change(at, { portOffset: event.currentTarget.selectedIndex || undefined })
                }
              >
                <Index each={OFFSETS}>
                  {(offset) => (
                    <option selected={offset() === (one().portOffset ?? 0)}>Port +{offset()}</option>
                  )}
                </Index>
              </select>
              <IconButton
                label={`Remove command ${at + 1}`}
                onClick={() => props.onChange(props.value.toSpliced(at, 1))}
              >
                <X />
              </IconButton>
            </li>
          )}
        </Index>
      </ul>
      <div>
        <button type="button" class="button small" onClick={add}>
          Add a command
        </button>
      </div>
    </div>
  );
}
