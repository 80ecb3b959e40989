import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { execa } from "execa";
import { MusterError } from "../../shared/error.ts";
import type { ExportFormat, ImportOptions, ImportReport } from "../../shared/exchange.ts";
import { PRIVATE_FILE } from "../store/home.ts";
import { AURIC } from "./auric/auric-offer.ts";
import { scratchFolder } from "./scratch.ts";

// The server has the command line do this work, since a large record would block its event loop for seconds.

const WITHOUT_LOG =
  'An uploaded database lacks the latest changes, which may be in its -wal file. "muster import" reads that too';

export type Apart = { home: string; root: string; cliScript: string };

async function run({ home, root, cliScript }: Apart, args: string[]) {
  const { failed, stdout, stderr, shortMessage } = await execa(
    process.execPath,
    [cliScript, `--project=${root}`, ...args],
    {
      env: { MUSTER_HOME: home, MUSTER_AGENT: undefined },
      cwd: home,
      stdin: "ignore",
      encoding: "buffer",
      maxBuffer: Number.POSITIVE_INFINITY,
      stripFinalNewline: false,
      reject: false,
    },
  );
  // Copied, since a Response takes no resizable buffer.
  if (!failed) return Buffer.from(stdout);
  const said = /^muster: (.*)\s*$/m.exec(Buffer.from(stderr).toString())?.[1];
  throw said ? new MusterError("invalid", said) : new Error(shortMessage);
}

export const exportApart = (apart: Apart, format: ExportFormat) =>
  run(apart, ["export", `--format=${format}`]);

export async function restoreApart(apart: Apart, empty: boolean) {
  await run(apart, empty ? ["restore", "--empty"] : ["restore"]);
}

export async function importApart(
  apart: Apart,
  file: string,
  { dryRun, dates, columns = [] }: ImportOptions,
) {
  const flags = [
    ...(dryRun ? ["--dry-run"] : []),
    ...(dates ? [`--dates=${dates}`] : []),
    ...columns.map(({ name, field }) => `--column=${name}=${field}`),
  ];
  return JSON.parse((await run(apart, ["--json", "import", ...flags, file])).toString()) as ImportReport;
}

export async function importUpload(
  apart: Apart,
  name: string,
  bytes: AsyncIterable<Uint8Array>,
  options: ImportOptions,
) {
  const folder = scratchFolder(apart.home);
  const file = join(
    folder,
    basename(name)
      .replace(/^\.*$|\p{Cc}/gu, "_")
      .slice(-60),
  );
  try {
    await pipeline(bytes, createWriteStream(file, { mode: PRIVATE_FILE }));
    const report = await importApart(apart, file, options);
    if (report.source === AURIC) report.notes.push({ text: WITHOUT_LOG, count: 1, examples: [] });
    return report;
  } catch (error) {
    if (error instanceof MusterError) error.message = error.message.replaceAll(`${folder}/`, "");
    throw error;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
