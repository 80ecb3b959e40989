import { closeSync, constants, fsyncSync, lstatSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MusterError, messageOf } from "../../../shared/error.ts";
import { LEARNINGS_FILE, type Learnings, MAX_LEARNINGS_KB } from "../../../shared/learning.ts";
import { withoutControls } from "../../../shared/text.ts";
import type { Project } from "../../agents/project.ts";
import { readText } from "../../config/json-file.ts";
import { stateFolder } from "../../store/project-folder.ts";

type Place = Pick<Project, "root">;
type Entry = { title: string; mechanism: string; changed: string; source: string };

const MAX_BYTES = MAX_LEARNINGS_KB * 1024;
const OVER_LIMIT = `over the limit of ${MAX_LEARNINGS_KB} KB`;
const APPENDING = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW;

const normalized = (text: string) => withoutControls(text).trim();

/** The file as it was saved. It can come with a repository, where a link could point at any file of the user's. */
function savedText({ root }: Place) {
  const file = join(root, LEARNINGS_FILE);
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink() || lstatSync(stateFolder(root)).isSymbolicLink())
    throw new MusterError(
      "refused",
      `${LEARNINGS_FILE} is a link, which Muster does not follow. Make it a file.`,
    );
  return stats ? readText(file) : "";
}

/** What a wave reads at kickoff: all of it, or it is refused. */
export function readLearnings(place: Place): string | undefined {
  const text = normalized(savedText(place));
  if (Buffer.byteLength(text) <= MAX_BYTES) return text || undefined;
  throw new MusterError(
    "refused",
    `${LEARNINGS_FILE} is ${OVER_LIMIT}, and every agent of a wave reads all of it. Shorten it.`,
  );
}

export function viewLearnings(place: Place): Learnings {
  try {
    return { text: readLearnings(place) ?? null };
  } catch (error) {
    return { text: null, problem: messageOf(error) };
  }
}

/** Later lines are indented, so that none of them begins another entry. */
const item = (name: string, text: string) => `- ${name}: ${normalized(text).replace(/\n(?=.)/g, "\n  ")}`;

/** Adds to the file's end, so that no edit by hand is written over. An entry that is there is not added again. */
export function appendLearning(place: Place, { title, mechanism, changed, source }: Entry) {
  const heading = `## ${normalized(title).replace(/\s+/g, " ")}`;
  const lesson = [heading, "", item("Mechanism", mechanism), item("What changed", changed), ""].join("\n");
  const saved = savedText(place);
  const before = withoutControls(saved);
  if (before.includes(lesson)) return;
  const gap = before.endsWith("\n\n") ? "" : before.endsWith("\n") ? "\n" : "\n\n";
  const added = `${before.trim() ? gap : "# Learnings\n\n"}${lesson}${item("From", source)}\n`;
  if (Buffer.byteLength(normalized(before + added)) > MAX_BYTES)
    throw new MusterError(
      "refused",
      `Nothing was added: ${LEARNINGS_FILE} would be ${OVER_LIMIT}. Shorten this entry, or the file.`,
    );
  try {
    const fd = openSync(join(place.root, LEARNINGS_FILE), APPENDING);
    try {
      writeFileSync(fd, saved.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added);
      fsyncSync(fd);
    } finally {
      closeSync(fd);
    }
  } catch (cause) {
    throw new MusterError("refused", `Cannot write ${LEARNINGS_FILE}: ${messageOf(cause)}.`, { cause });
  }
}
