import "./intake.css";
import { useParams } from "@solidjs/router";
import { createMemo, Show } from "solid-js";
import { useProject } from "../api/project.ts";
import { titled, useCommands } from "../commands/commands.ts";
import { takeUndo } from "../ui/toasts.tsx";
import { createAdding } from "./adding.ts";
import { takeArrivals } from "./drop.ts";
import { openNewRequest } from "./NewRequestDialog.tsx";
import { createQueue } from "./queue.ts";
import { RequestList } from "./RequestList.tsx";
import { RequestScreen } from "./RequestScreen.tsx";

export function Intake() {
  const project = useProject();
  const params = useParams();
  const queue = createQueue(project);
  const adding = createAdding(project);
  const openNew = (pasted?: string) => openNewRequest(adding, pasted);
  const isDragging = takeArrivals({ text: openNew, files: adding.addDropped });
  useCommands(() => [titled("intake.new", () => openNew()), { shortcut: "page.undo", act: takeUndo }]);

  const opened = createMemo(() => {
    const prefix = params.request;
    if (!prefix || project.requests.get(prefix)) return prefix;
    const matches = project.requests.all().filter(({ id }) => id.startsWith(prefix));
    // One that was added a moment ago may not have been announced yet.
    return matches.length === 1 ? matches[0]?.id : prefix;
  });

  return (
    <div class="screen intake">
      <Show when={opened()} fallback={<RequestList queue={queue} onNew={() => openNew()} />} keyed>
        {(id) => <RequestScreen id={id} queue={queue} isRepeat={adding.repeated() === id} />}
      </Show>
      <Show when={isDragging() || adding.isBusy()}>
        <output class="intake-drop">
          {isDragging() ? "Drop to add. Each file is one request." : "Adding…"}
        </output>
      </Show>
    </div>
  );
}
