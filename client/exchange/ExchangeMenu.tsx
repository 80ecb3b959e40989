import ArrowDownUp from "lucide-solid/icons/arrow-down-up";
import { answerOf } from "../../shared/answer.ts";
import { MusterError } from "../../shared/error.ts";
import type { ExportFormat } from "../../shared/exchange.ts";
import { refuseIfTooLarge } from "../api/client.ts";
import { routes, useProject } from "../api/project.ts";
import { download } from "../ui/download.ts";
import { Menu } from "../ui/Menu.tsx";
import { createAuricFile } from "./auric.ts";
import { openImport } from "./ImportDialog.tsx";

const EXPORTS: { format: ExportFormat; extension: string; label: string }[] = [
  { format: "json", extension: "json", label: "Export everything as JSON" },
  { format: "csv", extension: "csv", label: "Export tickets as CSV" },
  { format: "markdown", extension: "md", label: "Export as Markdown" },
];

export function ExchangeMenu() {
  let picker!: HTMLInputElement;
  const project = useProject();
  const { param } = project;
  const auric = createAuricFile(project);

  async function save(format: ExportFormat, extension: string) {
    const response = await routes.export.$get({ param, query: { format } });
    if (!response.ok) await answerOf(Promise.resolve(response));
    const name = project.summary()?.name ?? "record";
    download(await response.blob(), `${name}.${extension}`);
  }

  function preview() {
    const file = picker.files?.[0];
    // So that the same file can be chosen again.
    picker.value = "";
    if (!file) return;
    openImport({
      name: file.name,
      async send(options) {
        refuseIfTooLarge(file);
        const query = { name: file.name, options: JSON.stringify(options) };
        // Read here, so that a file that has changed since it was chosen is not taken for a server that is down.
        const body = await file.arrayBuffer().catch(() => {
          throw new MusterError("invalid", `${file.name} has changed or gone. Choose it again.`);
        });
        return answerOf(routes.import.$post({ param, query }, { init: { body } }));
      },
    });
  }

  return (
    <>
      <Menu
        label="Import or export"
        class="button"
        entries={[
          { label: "Import a file…", act: () => picker.click() },
          auric.exists() && { label: "Import this project's AuricIDE board…", act: auric.preview },
          "separator",
          ...EXPORTS.map(({ format, extension, label }) => ({ label, act: () => save(format, extension) })),
        ]}
      >
        <ArrowDownUp /> <span class="exchange-label">Import or export</span>
      </Menu>
      <input ref={picker} type="file" hidden onChange={preview} />
    </>
  );
}
