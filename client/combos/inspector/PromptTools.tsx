import Braces from "lucide-solid/icons/braces";
import Eye from "lucide-solid/icons/eye";
import { Show } from "solid-js";
import { useCommands } from "../../commands/commands.ts";
import { hintOf } from "../../commands/keymap.ts";
import { openPicker } from "../../ui/Picker.tsx";
import { useBuilder } from "../builder.ts";
import { usePaths } from "./fields.tsx";

/** Goes under a prompt: puts a variable at its caret, and opens its preview. */
export function PromptTools(props: { area: HTMLTextAreaElement | undefined; onPreview?(): void }) {
  let button!: HTMLButtonElement;
  const { chosen, history } = useBuilder();
  const paths = usePaths(chosen);

  function offer() {
    const { area } = props;
    if (!area) return;
    // A closing dialog gives the focus back with the caret at the start.
    const { selectionStart, selectionEnd } = area;
    const insert = (path: string) => {
      history().endTyping();
      area.focus();
      area.setRangeText(`{{${path}}}`, selectionStart, selectionEnd, "end");
      area.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const step = chosen();
    const variables = [
      { path: "ticket", hint: "The ticket's text" },
      { path: "diff", hint: "The run's changes so far" },
      ...(step?.kind === "agent" && step.each ? [{ path: "item", hint: "This entry of the list" }] : []),
      ...paths(),
    ];
    const choices = variables.map(({ path, hint }) => ({ label: path, hint, act: () => insert(path) }));
    openPicker({ title: "Insert a variable", choices, anchor: button });
  }

  useCommands(() => [
    { shortcut: "combos.variable", inFields: true, isFor: (target) => target === props.area, act: offer },
  ]);

  return (
    <div class="line prompt-tools">
      <button
        ref={button}
        type="button"
        class="button small"
        title={hintOf("combos.variable")}
        onClick={offer}
      >
        <Braces /> Insert a variable
      </button>
      <Show when={props.onPreview}>
        <button
          type="button"
          class="button small"
          title="The exact prompt"
          onClick={() => props.onPreview?.()}
        >
          <Eye /> Preview
        </button>
      </Show>
    </div>
  );
}
