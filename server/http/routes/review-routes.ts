import { Hono } from "hono";
import * as v from "valibot";
import { parse } from "../../../shared/error.ts";
import {
  Approval,
  CommentText,
  DiffQuery,
  ExactCode,
  NewReviewComment,
  ObjectId,
  Rejection,
  type ReviewState,
  Sending,
} from "../../../shared/review.ts";
import { IdPrefix } from "../../../shared/text.ts";
import { OnWork } from "../../../shared/work.ts";
import { codeOf, findWork } from "../../agents/work.ts";
import { changedFiles, readBlob } from "../../review/diff/changed-files.ts";
import { addLineComment, changeLineComment, commentsOn } from "../../review/diff/line-comments.ts";
import { sendComments } from "../../review/diff/send-comments.ts";
import { shownDiff, wholePatch } from "../../review/diff/shown-diff.ts";
import { landingOf } from "../../review/landing/merge.ts";
import { approveWork, personsVerdict, rejectWork } from "../../review/person-verdict.ts";
import { branchNames, reviewables } from "../../review/reviewables.ts";
import { tellWorker } from "../../runs/steering/tell-worker.ts";
import { body, type InProject, query } from "../requests.ts";

const CommentChange = v.object({ text: v.optional(CommentText), deleted: v.optional(v.boolean()) });
const PatchRequest = v.object({ code: ExactCode, paths: v.array(v.string()) });

export const reviewRoutes = new Hono<InProject>()
  .get("/", query(OnWork), async (c) => {
    const { project } = c.var;
    const work = await findWork(project, c.req.valid("query"));
    const code = await codeOf(project, work);
    const verdict = project.store.read((db) => personsVerdict(db, project, work, code));
    return c.json({
      work,
      code,
      verdict,
      isMerged: !code.isDirty && landingOf(project, work, code) !== undefined,
      comments: await commentsOn(project, work, code),
    } satisfies ReviewState);
  })
  .get("/list", async (c) => c.json(await reviewables(c.var.project)))
  .get("/branches", async (c) => c.json(await branchNames(c.var.project)))
  .get("/files", query(ExactCode), async (c) =>
    c.json(await changedFiles(c.var.project, c.req.valid("query"))),
  )
  .get("/diff", query(DiffQuery), async (c) => c.json(await shownDiff(c.var.project, c.req.valid("query"))))
  .post("/patch", body(PatchRequest), async (c) => {
    const { code, paths } = c.req.valid("json");
    return c.json({ patch: await wholePatch(c.var.project, code, paths) });
  })
  .get("/blobs/:id", query(v.object({ path: v.optional(v.string()) })), async (c) => {
    const id = parse(ObjectId, c.req.param("id"), "The id");
    const bytes = await readBlob(c.var.project, id, c.req.valid("query").path);
    return c.json({ base64: bytes.toString("base64") });
  })
  .post("/comments", body(NewReviewComment), async (c) =>
    c.json(await addLineComment(c.var.project, c.req.valid("json"))),
  )
  .patch("/comments/:id", body(CommentChange), async (c) => {
    const id = parse(IdPrefix, c.req.param("id"), "The id");
    return c.json(await changeLineComment(c.var.project, id, c.req.valid("json")));
  })
  .post("/send", body(Sending), async (c) => {
    const { note, ...on } = c.req.valid("json");
    const work = await findWork(c.var.project, on);
    return c.json(await sendComments(c.var.project, work, { note: note.trim() }, tellWorker));
  })
  .post("/approve", body(Approval), async (c) =>
    c.json(await approveWork(c.var.project, c.req.valid("json"))),
  )
  .post("/reject", body(Rejection), async (c) =>
    c.json(await rejectWork(c.var.project, c.req.valid("json"), tellWorker)),
  );
