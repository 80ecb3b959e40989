import { createSignal, Show } from "solid-js";
import { answerOf } from "../../../shared/answer.ts";
import { MusterError } from "../../../shared/error.ts";
import { routes } from "../../api/project.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { drafts } from "../../ui/drafts.ts";
import { TextArea } from "../../ui/Field.tsx";
import { FileInput } from "../../ui/FileInput.tsx";
import { takeDroppedFiles } from "../../ui/files.ts";
import { arrivalOf } from "../arrival.ts";
import type { OnRequest } from "./param.ts";

export function AnswerDialog(props: OnRequest & { file?: File; onClose(): void }) {
  let picker!: HTMLInputElement;
  const { param } = props;
  const draft = `request:${param.id}:answer`;
  const [file, setFile] = createSignal(props.file);
  const text = () => drafts.text(draft);

  async function add() {
    const chosen = file();
    const json = chosen ? await arrivalOf(chosen) : { text: text() };
    const { isRepeat } = await answerOf(routes.requests[":id"].answers.$post({ param, json }));
    if (isRepeat) throw new MusterError("refused", "This answer is part of the source already.");
    if (!chosen) drafts.remove(draft);
  }

  const take = ([first]: File[]) => setFile(first);
  takeDroppedFiles(take);

  return (
    <Dialog
      title="Add an answer"
      submit="Add to the source"
      cannotSubmit={!file() && !text().trim()}
      onSubmit={add}
      onClose={props.onClose}
      aside={
        <button type="button" class="button" onClick={() => (file() ? setFile(undefined) : picker.click())}>
          {file() ? "Paste text instead" : "Choose a file…"}
        </button>
      }
    >
      <Show
        when={file()}
        fallback={
          <TextArea
            label="Answer"
            placeholder="Paste the answer, or drop its .eml file here"
            rows={8}
            value={text()}
            onChange={(typed) => drafts.keep(draft, typed)}
            autofocus
          />
        }
      >
        {(chosen) => <p class="card">{chosen().name}</p>}
      </Show>
      <FileInput ref={picker} onFiles={take} />
    </Dialog>
  );
}
