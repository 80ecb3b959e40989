import "./welcome.css";
import { A, useIsRouting, useNavigate } from "@solidjs/router";
import X from "lucide-solid/icons/x";
import { createEffect, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { api } from "../api/client.ts";
import { createFleet } from "../api/fleet.ts";
import { titled, useCommands } from "../commands/commands.ts";
import { dispatchKeys } from "../commands/dispatch.ts";
import { openShortcuts } from "../commands/open.tsx";
import { openPalette } from "../commands/palette/Palette.tsx";
import { PaletteButton } from "../commands/palette/PaletteButton.tsx";
import { keepBadge } from "../install/badge.ts";
import { ProviderList } from "../settings/ProviderList.tsx";
import { Offline } from "../shell/Offline.tsx";
import { Dialogs } from "../ui/dialogs.tsx";
import { showError } from "../ui/toasts.tsx";
import { DemoOffer } from "./DemoOffer.tsx";
import { FolderPicker } from "./FolderPicker.tsx";

export function Welcome() {
  const fleet = createFleet();
  keepBadge(fleet);
  const forget = (project: string) =>
    answerOf(api.projects[":project"].$delete({ param: { project } })).catch(showError);
  // Not before the history has this screen's entry, or the one before would get the title.
  const isRouting = useIsRouting();
  createEffect(() => {
    if (!isRouting()) document.title = "Open a project · Muster";
  });
  const navigate = useNavigate();
  useCommands(() => [
    ...(fleet.projects() ?? []).map(({ id, name }) => ({
      label: `Open ${name}`,
      act: () => navigate(`/p/${id}`),
    })),
    titled("page.shortcuts", openShortcuts),
    { shortcut: "app.palette", once: true, act: openPalette },
  ]);
  dispatchKeys();

  return (
    <>
      <main class="welcome stack">
        <header class="line">
          <img src="/icon.svg" alt="" width="44" height="44" />
          <div class="grow">
            <h1>Muster</h1>
            <p class="dim">Your coding agents' terminals, one ticket board, and who needs you now.</p>
          </div>
          <PaletteButton />
        </header>
        <DemoOffer />
        <div class="halves">
          <section class="stack" aria-label="Projects">
            <h2>Open a project</h2>
            <FolderPicker />
            <Show when={fleet.projects()?.length}>
              <h2>Your projects</h2>
              <ul class="rows">
                <For each={fleet.projects()}>
                  {(project) => (
                    <li class="line">
                      <A class="grow" href={`/p/${project.id}`}>
                        <b>{project.name}</b>
                        <p class="dim clip" title={project.error ?? project.path}>
                          {project.error ?? project.path}
                        </p>
                      </A>
                      <button
                        type="button"
                        class="icon-button"
                        aria-label={`Forget ${project.name}`}
                        title="Take it off this list. Its files and tickets stay."
                        onClick={() => forget(project.id)}
                      >
                        <X />
                      </button>
                    </li>
                  )}
                </For>
              </ul>
            </Show>
          </section>
          <section class="stack" aria-label="Agent CLIs">
            <ProviderList fleet={fleet} />
          </section>
        </div>
        <Offline fleet={fleet} />
      </main>
      <Dialogs />
    </>
  );
}
