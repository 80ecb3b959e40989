import ChevronDown from "lucide-solid/icons/chevron-down";
import { Show } from "solid-js";
import { counted } from "../../shared/text.ts";
import { openShortcuts } from "../commands/open.tsx";
import type { ShortcutId } from "../commands/shortcuts.ts";
import { Menu } from "../ui/Menu.tsx";
import { Counts } from "./diff/FileHead.tsx";
import { view } from "./preferences.ts";
import { useReading } from "./reading.ts";

/** The size of the change, how much of it has been viewed, and how it is shown. */
export function ViewBar() {
  const { files, diff, search } = useReading();
  const total = (part: "added" | "removed") => diff().files.reduce((sum, file) => sum + file[part], 0);
  const toggle = (label: string, shortcut: ShortcutId, one: typeof view.isSplit) => ({
    label,
    shortcut,
    isChosen: one.value(),
    act: one.toggle,
  });
  return (
    <div class="review-bar line">
      <span class="dim clip">
        {files.all().filter((file) => file.isViewed()).length} of {counted(files.all().length, "file")} viewed
      </span>
      <Counts added={total("added")} removed={total("removed")} />
      <Show when={diff().space === "hidden"}>
        <span class="tag">white space hidden</span>
      </Show>
      <span class="grow" />
      <button
        type="button"
        class="button small quiet"
        aria-pressed={!view.isSplit.value()}
        onClick={() => view.isSplit.set(false)}
      >
        Unified
      </button>
      <button
        type="button"
        class="button small quiet"
        aria-pressed={view.isSplit.value()}
        onClick={() => view.isSplit.set(true)}
      >
        Split
      </button>
      <Menu
        label="View"
        class="button small quiet"
        entries={[
          toggle("Agents", "review.agents", view.hasAgents),
          toggle("Files", "review.files", view.hasTree),
          toggle("Panels", "review.panels", view.hasPanels),
          toggle("Hide white space changes", "review.space", view.hidesSpace),
          "separator",
          { label: "Find text", shortcut: "review.find", act: () => search.setText((text = "") => text) },
          { label: "Keys", shortcut: "page.shortcuts", act: openShortcuts },
        ]}
      >
        View <ChevronDown class="dim" />
      </Menu>
    </div>
  );
}
