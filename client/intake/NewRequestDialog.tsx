import Paperclip from "lucide-solid/icons/paperclip";
import X from "lucide-solid/icons/x";
import { createSignal, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { Problem } from "../ui/action.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { drafts } from "../ui/drafts.ts";
import { TextArea } from "../ui/Field.tsx";
import { FileInput } from "../ui/FileInput.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { listen } from "../ui/listen.ts";
import { type Adding, describeRefusals } from "./adding.ts";
import { ProviderSelect } from "./ProviderSelect.tsx";

/** Pasted text is shown first: a clipboard may hold anything, and a request goes to a model and stays on record. */
export const openNewRequest = (adding: Adding, pasted?: string) =>
  openDialog((close) => <NewRequestDialog adding={adding} pasted={pasted} onClose={close} />);

function NewRequestDialog(props: { adding: Adding; pasted?: string; onClose(): void }) {
  let picker!: HTMLInputElement;
  const project = useProject();
  const draft = `new-request/${project.id}`;
  const [text, setText] = createSignal([drafts.text(draft), props.pasted].filter(Boolean).join("\n\n"));
  const [files, setFiles] = createSignal<File[]>([]);
  const [chosen, setChosen] = createSignal<{ id: string | null }>();
  const settings = createFetched(project.connection, () =>
    answerOf(routes.requests.settings.$get({ param: project.param })),
  );
  const provider = () => (chosen() ? chosen()?.id : settings.value()?.provider);

  function type(typed: string) {
    setText(typed);
    drafts.keep(draft, typed);
  }
  const attach = (more: Iterable<File> | undefined) => setFiles((all) => [...all, ...(more ?? [])]);
  listen("drop", (event) => attach(event.dataTransfer?.files));
  listen("paste", ({ clipboardData: data }) => data?.getData("text/plain") || attach(data?.files));

  async function submit() {
    type(text());
    const refusals = await props.adding.add([...(text().trim() ? [text()] : []), ...files()], provider());
    const left = refusals.map(({ offered }) => offered);
    if (!left.some((offered) => typeof offered === "string")) type("");
    setFiles(left.filter((offered) => typeof offered !== "string"));
    if (refusals.length > 0) throw new Error(describeRefusals(refusals));
  }

  return (
    <Dialog
      title="New request"
      class="intake-new"
      submit="Add"
      cannotSubmit={(!text().trim() && files().length === 0) || provider() === undefined}
      onSubmit={submit}
      onClose={props.onClose}
      aside={
        <button type="button" class="button quiet dim" onClick={() => picker.click()}>
          <Paperclip /> Add files…
        </button>
      }
    >
      <TextArea
        label="Request"
        placeholder="A mail, a chat or a note, as it came"
        rows={11}
        value={text()}
        onChange={type}
        autofocus
      />
      <FileInput ref={picker} label="Request files" multiple onFiles={attach} />
      <Show when={files().length > 0}>
        <ul aria-label="Files, one request each">
          <For each={files()}>
            {(file) => (
              <li class="line">
                <Paperclip class="dim" />
                <span class="grow clip">{file.name}</span>
                <IconButton
                  label={`Remove ${file.name}`}
                  onClick={() => setFiles((all) => all.filter((other) => other !== file))}
                >
                  <X />
                </IconButton>
              </li>
            )}
          </For>
        </ul>
      </Show>
      <ProviderSelect offersNone value={provider() ?? null} onChange={(id) => setChosen({ id })} />
      <Problem>{settings.error()}</Problem>
    </Dialog>
  );
}
