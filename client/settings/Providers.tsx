import { answerOf } from "../../shared/answer.ts";
import { MusterError, messageOf } from "../../shared/error.ts";
import { MAX_TEXT_BYTES } from "../../shared/limits.ts";
import { api } from "../api/client.ts";
import { useProject } from "../api/project.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { FileInput } from "../ui/FileInput.tsx";
import { takeDroppedFiles } from "../ui/files.ts";
import { LoginStatus } from "./LoginStatus.tsx";
import { ProviderList } from "./ProviderList.tsx";

async function addOne(file: File) {
  if (file.size > MAX_TEXT_BYTES) throw new MusterError("invalid", `${file.name} is over the limit of 1 MB.`);
  await answerOf(api.providers.$post({ json: { text: await file.text(), source: file.name } }));
}

export function Providers() {
  let picker!: HTMLInputElement;
  const project = useProject();
  const action = createAction();

  /** A bad file keeps none of the others out. */
  async function add(files: File[]) {
    const failures: string[] = [];
    for (const file of files) await addOne(file).catch((error) => failures.push(messageOf(error)));
    await project.refreshCatalog();
    if (failures.length > 0) throw new MusterError("invalid", failures.join(" "));
  }

  const take = (files: File[]) => action.run(() => add(files));
  const isDropping = takeDroppedFiles(take);

  return (
    <section class="stack providers" classList={{ dropping: isDropping() }} aria-label="Agent CLIs">
      <ProviderList
        fleet={project}
        notice={<Problem>{action.error()}</Problem>}
        details={(provider) => <LoginStatus provider={provider()} />}
      >
        <button type="button" class="button" onClick={() => picker.click()}>
          Import a provider file…
        </button>
      </ProviderList>
      <FileInput ref={picker} accept=".json" multiple onFiles={take} />
      <p class="dim">To add another CLI, drop its provider file here, in Muster's format or AuricIDE's.</p>
    </section>
  );
}
