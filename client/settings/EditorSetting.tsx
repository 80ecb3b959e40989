import { answerOf } from "../../shared/answer.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { Problem } from "../ui/action.tsx";
import { TextField } from "../ui/Field.tsx";
import { createEdit } from "./edit.ts";
import { SaveBar } from "./SaveBar.tsx";

export function EditorSetting() {
  const { param, catalog } = useProject();
  const { editor } = routes.worktrees;
  const setting = createFetched(catalog, () => answerOf(editor.$get({ param })));
  const edit = createEdit({
    source: setting.value,
    read: ({ chosen }) => chosen ?? "",
    async write(command) {
      const { chosen } = await answerOf(editor.$put({ param, json: { command: command.trim() } }));
      setting.amend({ chosen });
    },
  });
  const usual = () => setting.value()?.usual;

  return (
    <form class="stack" aria-label="Editor">
      <h2>Editor</h2>
      <TextField
        label="Editor command"
        hint="For Open in editor, in all your projects. A usual editor needs only its name; tell another where {{file}} and {{line}} go."
        placeholder={usual() ? `${usual()} (found)` : "Such as code, zed or nvim"}
        disabled={!setting.value()}
        value={edit.value() ?? ""}
        onChange={edit.change}
      />
      <Problem>{setting.error()}</Problem>
      <SaveBar of={edit} label="Save editor" submits />
    </form>
  );
}
