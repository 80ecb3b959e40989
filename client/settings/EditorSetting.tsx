import { createSignal } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { TextField } from "../ui/Field.tsx";

export function EditorSetting() {
  const { param, catalog } = useProject();
  const { editor } = routes.worktrees;
  const setting = createFetched(catalog, () => answerOf(editor.$get({ param })));
  const [edited, setEdited] = createSignal<string>();
  const [wasSaved, setSaved] = createSignal(false);
  const action = createAction();
  const command = () => edited() ?? setting.value()?.chosen ?? "";
  const usual = () => setting.value()?.usual;

  async function save() {
    const { chosen } = await answerOf(editor.$put({ param, json: { command: command().trim() } }));
    setting.amend({ chosen });
    setEdited(undefined);
    setSaved(true);
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void action.run(save);
  }

  return (
    <form class="stack" data-unsaved={edited() !== undefined} aria-label="Editor" onSubmit={submit}>
      <h2>Editor</h2>
      <TextField
        label="Editor command"
        hint="For Open in editor, in all your projects. A usual editor needs only its name; tell another where {{file}} and {{line}} go."
        placeholder={usual() ? `${usual()} (found)` : "Such as code, zed or nvim"}
        value={command()}
        onChange={setEdited}
      />
      <Problem>{setting.error() ?? action.error()}</Problem>
      <div class="line">
        <button type="submit" class="button">
          Save editor
        </button>
        <output class="dim">{wasSaved() && edited() === undefined && "Saved"}</output>
      </div>
    </form>
  );
}
