import { randomUUID } from "node:crypto";
import { and, eq, isNull, sql } from "drizzle-orm";
import { MusterError } from "../../../shared/error.ts";
import { PERSON } from "../../../shared/history.ts";
import {
  type ChangedFile,
  MAX_COMMENT_LINES,
  type NewReviewComment,
  type ReviewComment,
} from "../../../shared/review.ts";
import { counted, headline } from "../../../shared/text.ts";
import type { Code, Work } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { codeOf, findWork } from "../../agents/work.ts";
import type { Db } from "../../store/database.ts";
import { oneWithPrefix } from "../../store/ids.ts";
import { reviewComments } from "../../store/tables/comment-tables.ts";
import { withSnapshots } from "../../worktrees/git/merging.ts";
import { remembered } from "../../worktrees/remembered.ts";
import { changedFiles, readBlob } from "./changed-files.ts";

type Row = typeof reviewComments.$inferSelect;

const QUOTED_LINES = 40;
const QUOTED_CHARS = 500;

/** `removed` lines from `start` on gave way to `added` others. With none removed, they went in after `start`. */
type Edit = { start: number; removed: number; added: number };
const edits = remembered<Edit[]>(500);

const editsBetween = (project: Project, one: string, other: string) =>
  edits(one + other, async () => {
    const exactly = ["--no-ext-diff", "--no-color", "--text", "--unified=0", "--inter-hunk-context=0"];
    const patch = await withSnapshots(project, ["diff", ...exactly, "--ignore-cr-at-eol", one, other]);
    return [...patch.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/g)].map(
      ([, start, removed = 1, added = 1]) => ({
        start: Number(start),
        removed: Number(removed),
        added: Number(added),
      }),
    );
  });

/** Where the lines are after the edits, if none of them was changed. */
function linesAfter(all: Edit[], { line, endLine }: Row) {
  if (all.some(({ start, removed }) => removed > 0 && start <= endLine && start + removed > line))
    return undefined;
  const moved = (at: number) =>
    all.reduce((now, { start, removed, added }) => (start < at ? now + added - removed : now), at);
  return { line: moved(line), endLine: moved(endLine) };
}

async function placed(project: Project, files: ChangedFile[], row: Row): Promise<ReviewComment> {
  const { driver: _driver, work: _work, deletedAt: _deletedAt, blob, ...comment } = row;
  const file =
    files.find(({ path }) => path === row.path) ??
    files.find((one) => one.from === row.path || one[row.side]?.id === blob);
  const now = file?.[row.side]?.id;
  const since = now === blob ? [] : now && editsBetween(project, blob, now);
  // Git may have dropped the version that the comment was made on.
  const lines = await Promise.resolve(since).then(
    (all) => (all ? linesAfter(all, row) : undefined),
    () => undefined,
  );
  return { ...comment, path: file?.path ?? row.path, ...lines, isOutdated: !lines };
}

export const commentRows = (db: Db, project: Project, { key }: Work) =>
  db
    .select()
    .from(reviewComments)
    .where(
      and(
        eq(reviewComments.work, key),
        eq(reviewComments.driver, project.id),
        isNull(reviewComments.deletedAt),
      ),
    )
    .orderBy(reviewComments.path, reviewComments.line, sql`rowid`)
    .all();

/**
 * The work's comments, each at the place where its lines are in `code`. A sent one leaves with its file, or the
 * checkout would gather them for ever.
 */
export async function commentsOn(project: Project, work: Work, code: Code) {
  const rows = project.store.read((db) => commentRows(db, project, work));
  // A diff that is refused says so itself, and must not hold back the comments that wait to be sent.
  const files = rows.length > 0 ? await changedFiles(project, code).catch(() => []) : [];
  const comments: ReviewComment[] = [];
  for (const row of rows) comments.push(await placed(project, files, row));
  const paths = new Set(files.map(({ path }) => path));
  return comments.filter(({ path, sentAt }) => sentAt === null || paths.has(path));
}

function quoteOf(lines: string[]) {
  const quote = lines
    .slice(0, QUOTED_LINES)
    .map((line) => (line.length > QUOTED_CHARS ? `${line.slice(0, QUOTED_CHARS)}…` : line));
  if (lines.length > QUOTED_LINES) quote.push(`… and ${counted(lines.length - QUOTED_LINES, "more line")}`);
  return quote.join("\n");
}

function versionToComment(files: ChangedFile[], { path, side }: NewReviewComment) {
  const file = files.find((one) => one.path === path);
  const name = `"${headline(path)}"`;
  if (!file)
    throw new MusterError(
      "not-found",
      `${name} is not in this diff. Give its path from the repository's top.`,
    );
  if (file.kind !== "text" && file.kind !== "symlink")
    throw new MusterError("invalid", `${name} has no lines to comment on. Send a note instead.`);
  const version = file[side];
  if (version) return version.id;
  throw new MusterError("invalid", `${name} was ${file.status}, so it has no ${side} lines.`);
}

export async function addLineComment(project: Project, input: NewReviewComment) {
  const { path, side, line, endLine = line, text } = input;
  if (endLine < line) throw new MusterError("invalid", `The range ${line}-${endLine} ends before it starts.`);
  if (endLine - line >= MAX_COMMENT_LINES)
    throw new MusterError("invalid", `The range is over the limit of ${MAX_COMMENT_LINES} lines.`);
  const work = await findWork(project, input);
  const files = await changedFiles(project, await codeOf(project, work));
  const blob = input.blob ?? versionToComment(files, input);
  const lines = new TextDecoder().decode(await readBlob(project, blob)).split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  if (endLine > lines.length)
    throw new MusterError("invalid", `"${headline(path)}" has only ${counted(lines.length, "line")}.`);
  const row = {
    id: randomUUID(),
    driver: project.id,
    work: work.key,
    path,
    side,
    blob,
    line,
    endLine,
    text,
    quote: quoteOf(lines.slice(line - 1, endLine)),
    createdAt: Date.now(),
    sentAt: null,
    deletedAt: null,
  };
  await project.store.write(PERSON, (writer) => writer.insert("reviewComment", row));
  return placed(project, files, row);
}

function commentRow(db: Db, project: Project, prefix: string) {
  const isIt = sql`substr(${reviewComments.id}, 1, ${prefix.length}) = ${prefix.toLowerCase()}`;
  const rows = db
    .select()
    .from(reviewComments)
    .where(and(isIt, eq(reviewComments.driver, project.id)))
    .all();
  return oneWithPrefix(rows, prefix, "review comment");
}

/** A comment with a new text is one that the agent has not had. A deleted one is only hidden. */
export const changeLineComment = (
  project: Project,
  prefix: string,
  change: { text?: string; deleted?: boolean },
) =>
  project.store.write(PERSON, (writer) => {
    const row = commentRow(writer.db, project, prefix);
    const { text = row.text, deleted } = change;
    writer.update("reviewComment", row, {
      ...(text !== row.text && { text, sentAt: null }),
      ...(deleted !== undefined && { deletedAt: deleted ? writer.now : null }),
    });
    return { id: row.id };
  });
