import {
  type Backup,
  COLUMN_LABELS,
  describeBackup,
  describeConflicts,
  describeCounts,
  type ImportReport,
} from "../../../shared/exchange.ts";
import { headline } from "../../../shared/text.ts";
import { STATUS_LABELS } from "../../../shared/ticket.ts";

const part = (heading: string, lines: string[]) =>
  lines.length > 0 ? [`\n${heading}`, ...lines.map((line) => `  ${line}`)] : [];

export function importReport(report: ImportReport) {
  const { source, dryRun, hasChanges, conflicts, sample, columns, notes } = report;
  const opening = dryRun
    ? `A dry run of the import from ${source}. Nothing was written.`
    : `Imported from ${source}.`;
  const kept = columns.filter(({ field }) => field === "extra").map(({ name }) => name);
  const mapped = columns.filter(({ field }) => field !== "extra");
  return [
    hasChanges ? opening : `Nothing new from ${source}: the record is unchanged.`,
    ...describeCounts(report).map(({ word, text }) => `  ${word}: ${text}`),
    ...(conflicts > 0 ? [`  ${describeConflicts(conflicts)}`] : []),
    ...part(
      "First tickets",
      dryRun
        ? sample.map(({ title, status }) => `${STATUS_LABELS[status].padEnd(12)} ${headline(title, 80)}`)
        : [],
    ),
    ...part("Columns", [
      ...mapped.map(({ name, field }) => `${name} → ${COLUMN_LABELS[field]}`),
      ...(kept.length > 0 ? [`Kept as extra fields: ${kept.join(", ")}`] : []),
    ]),
    ...part(
      "Not mapped",
      notes.flatMap(({ text, count, examples }) => [
        `${text}${count > 1 ? ` (${count} times)` : ""}.`,
        ...examples.map((example) => `  ${example}`),
      ]),
    ),
  ].join("\n");
}

export const backupList = (backups: Backup[]) =>
  backups
    .map((backup) => `${backup.id}  ${describeBackup(backup)}${backup.isCurrent ? " (current)" : ""}`)
    .join("\n") || "This project has no backup.";

export const restoreReport = ({ backup, movedTo }: { backup: Backup | null; movedTo: string | null }) =>
  [
    backup
      ? `Restored the backup from ${describeBackup(backup)}.`
      : "Started an empty record. The backups stay.",
    ...(movedTo ? [`The file that was there is now ${movedTo}.`] : []),
  ].join("\n");
