import {
  type ChangedFile,
  describeLines,
  type Reviewable,
  type ReviewComment,
  type ReviewState,
} from "../../../shared/review.ts";
import { headline } from "../../../shared/text.ts";
import { brief, columns, fields, table } from "../format.ts";

export const reviewableList = (all: Reviewable[]) =>
  table(
    ["WORK", "PLACE", "HAS", "TITLE"],
    all.map(({ work, branch, place, isDirty, isUnmerged, title }) => [
      place === "checkout" ? work : (branch ?? work),
      place,
      [isUnmerged && "commits", isDirty && "edits"].filter(Boolean).join(", ") || "nothing",
      headline(title, 60),
    ]),
    "Nothing to review.",
  );

const fileRow = ({ status, path, from, kind, added, removed }: ChangedFile) => [
  status,
  kind === "text" ? `+${added} -${removed}` : kind,
  from ? `${from} -> ${path}` : path,
];

const commentRow = (comment: ReviewComment) => [
  brief(comment.id),
  `${comment.sentAt ? "sent" : "not sent"}${comment.isOutdated ? ", outdated" : ""}`,
  `${comment.path}, ${describeLines(comment)}`,
  comment.text,
];

export const reviewDetails = ({
  work,
  code,
  verdict,
  files,
  comments,
}: ReviewState & { files: ChangedFile[] }) =>
  [
    fields({
      title: work.title,
      branch: work.branch,
      folder: work.top,
      ticket: brief(work.ticket),
      base: `${brief(code.base)} (${work.baseBranch})`,
      head: brief(code.head),
      tree: `${brief(code.tree)}${code.isDirty ? " (with uncommitted changes)" : ""}`,
      verdict: verdict && `${verdict.passed ? "approved" : "rejected"}${verdict.stale ? ", stale" : ""}`,
    }),
    columns(files.map(fileRow)) || `No changes against ${work.baseBranch}.`,
    columns(comments.map(commentRow)),
  ]
    .filter(Boolean)
    .join("\n\n");
