import { useNavigate } from "@solidjs/router";
import Folder from "lucide-solid/icons/folder";
import FolderGit from "lucide-solid/icons/folder-git-2";
import { createResource, createSignal, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { api } from "../api/client.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { TextField } from "../ui/Field.tsx";

/** A browser's own picker never tells a folder's path, so this one lists the server's folders. */
export function FolderPicker() {
  let form!: HTMLFormElement;
  const navigate = useNavigate();
  const action = createAction();
  const [path, setPath] = createSignal("");
  const [folders] = createResource(
    () => ({ path: path() }),
    // Suggestions are a convenience; opening says what is wrong.
    (query) => answerOf(api.folders.$get({ query })).catch(() => []),
  );

  const open = (path: string) =>
    action.run(async () => navigate(`/p/${(await answerOf(api.projects.$post({ json: { path } }))).id}`));

  function enter(folder: string) {
    setPath(`${folder}/`);
    form.querySelector("input")?.focus();
  }

  return (
    <>
      <form
        ref={form}
        class="line joined"
        onSubmit={(event) => {
          event.preventDefault();
          void open(path());
        }}
      >
        <TextField
          label="Project folder"
          placeholder="~/code/my-app"
          value={path()}
          onChange={setPath}
          required
          autofocus
        />
        <button type="submit" class="button primary">
          Open
        </button>
      </form>
      <Problem>{action.error()}</Problem>
      <Show when={folders.latest?.length}>
        <ul class="rows folders" aria-label="Folders">
          <For each={folders.latest}>
            {(folder) => (
              <li class="line">
                <button type="button" class="line grow" onClick={() => enter(folder.path)}>
                  {folder.isRepository ? <FolderGit class="link" /> : <Folder class="dim" />}
                  <span class="clip">{folder.name}</span>
                </button>
                <Show when={folder.isRepository}>
                  <button type="button" class="button small" onClick={() => open(folder.path)}>
                    Open repository
                  </button>
                </Show>
              </li>
            )}
          </For>
        </ul>
      </Show>
    </>
  );
}
