import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ExportFormat, ImportOptions } from "../../shared/exchange.ts";
import { PERSON, type RecordEntity } from "../../shared/history.ts";
import type { Writer } from "../store/history.ts";
import { scratchFolder, scratchPlace } from "../store/test-store.ts";
import { exportRecord } from "./export.ts";
import { importInto, readImportFile } from "./import.ts";
import { itemsOf } from "./queries.ts";

export const sample = (name: string) => join(import.meta.dirname, "samples", name);

/** An empty record that lasts as long as the test. */
export async function scratchRecord() {
  const { home, store } = await scratchPlace();
  const files = scratchFolder();
  const importFile = async (file: string, options: ImportOptions = {}) =>
    importInto(store, readImportFile(home, file, options), options);
  const items = <Kind extends RecordEntity>(kind: Kind) => store.read((db) => itemsOf(db, kind));
  return {
    home,
    store,
    importFile,
    items,
    importText(content: string | Uint8Array, options?: ImportOptions) {
      writeFileSync(join(files, "file"), content);
      return importFile(join(files, "file"), options);
    },
    exported: (format: ExportFormat = "json") => exportRecord(store, format),
    write: <T>(change: (writer: Writer) => T) => store.write(PERSON, change),
    /** By title, with the titles of what they link to. */
    tickets() {
      const titles = new Map(
        [...items("ticket"), ...items("epic"), ...items("goal")].map(({ id, title }) => [id, title]),
      );
      const shown = items("ticket").map((ticket) => ({
        ...ticket,
        epic: ticket.epic && titles.get(ticket.epic),
        goal: ticket.goal && titles.get(ticket.goal),
        dependsOn: ticket.dependsOn.map((id) => titles.get(id)).sort(),
      }));
      return Object.fromEntries(shown.map((ticket) => [ticket.title, ticket]));
    },
  };
}
