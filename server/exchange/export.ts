import { basename } from "node:path";
import type { ExportFormat } from "../../shared/exchange.ts";
import type { ProjectStore } from "../store/project-store.ts";
import { writeCsv } from "./csv/csv-export.ts";
import { writeJson } from "./json.ts";
import { writeMarkdown } from "./markdown.ts";

const WRITERS = { json: writeJson, csv: writeCsv, markdown: writeMarkdown };

export const exportRecord = (store: ProjectStore, format: ExportFormat) =>
  store.read((db) => WRITERS[format](db, basename(store.root)));
