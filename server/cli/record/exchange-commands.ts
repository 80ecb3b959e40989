import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import * as v from "valibot";
import { ColumnField, DateOrder, ExportFormat, type ImportOptions } from "../../../shared/exchange.ts";
import { expandHome } from "../../store/project-folder.ts";
import { callOf } from "../call.ts";
import { backupList, importReport, restoreReport } from "./exchange-format.ts";

type Columns = NonNullable<ImportOptions["columns"]>;
type RestoreOptions = { list?: boolean; empty?: boolean; backup?: number; from?: string };

function asColumn(text: string, earlier: Columns = []): Columns {
  const at = text.lastIndexOf("=");
  const field = text.slice(at + 1).toLowerCase();
  if (at >= 0 && v.is(ColumnField, field)) return [...earlier, { name: text.slice(0, at), field }];
  throw new InvalidArgumentError(`Write NAME=FIELD, with one of: ${ColumnField.options.join(", ")}.`);
}

function asBackupNumber(text: string) {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a number from "muster restore --list".');
}

export function addExchangeCommands(program: Command) {
  program
    .command("import <file>")
    .description("add a CSV file, a JSON export or an AuricIDE project.db to the record; needs no server")
    .option("--dry-run", "report what it would do, and change nothing")
    .addOption(
      new Option("--dates <order>", "how to read a date such as 01/02/2026").choices(DateOrder.options),
    )
    .option("--column <name=field>", "what a CSV column stands for; repeat for more", asColumn)
    .action(async (file: string, given: ImportOptions & { column?: Columns }, command: Command) => {
      const call = callOf(command);
      const options = { ...given, columns: given.column };
      const { importInto, readImportFile } = await import("../../exchange/import.ts");
      const read = readImportFile(call.home, resolve(expandHome(file)), options);
      call.print(await call.withStore((store) => importInto(store, read, options)), importReport);
    });

  program
    .command("export")
    .description("write the record to standard output; needs no server")
    .addOption(
      new Option("--format <format>", "only JSON holds everything")
        .choices(ExportFormat.options)
        .default("json"),
    )
    .action(async ({ format }: { format: ExportFormat }, command: Command) => {
      const call = callOf(command);
      const { exportRecord } = await import("../../exchange/export.ts");
      const text = await call.withStore((store) => exportRecord(store, format));
      if (format !== "json" && (call.json || process.stdout.isTTY))
        call.print({ text }, () => text.trimEnd());
      else process.stdout.write(text);
    });

  program
    .command("restore")
    .description("bring back a missing or damaged record from its backup; needs no server")
    .addOption(new Option("--list", "list the backups, and change nothing").conflicts(["empty", "backup"]))
    .option(
      "--backup <number>",
      "this one from the list, which may also replace a sound record",
      asBackupNumber,
    )
    .option("--from <dir>", "where the project was when its backups were made", (dir) =>
      resolve(expandHome(dir)),
    )
    .addOption(
      new Option("--empty", "start an empty record instead; the backups stay").conflicts(["backup", "from"]),
    )
    .action(async (options: RestoreOptions, command: Command) => {
      const call = callOf(command);
      // A folder that is no repository is known as a project only by its record.
      const root = call.rootIfAny() ?? process.cwd();
      const { listBackups, restoreRecord } = await import("../../store/backup/backup-restore.ts");
      if (options.list) call.print(listBackups(call.home, root, options.from), backupList);
      else call.print(await restoreRecord(call.home, root, options), restoreReport);
    });
}
