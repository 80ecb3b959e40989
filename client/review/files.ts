import { createMemo, mapArray } from "solid-js";
import * as v from "valibot";
import { answerOf } from "../../shared/answer.ts";
import { MusterError } from "../../shared/error.ts";
import type { DiffFile } from "../../shared/review.ts";
import { routes, useProject } from "../api/project.ts";
import { createStored } from "../ui/stored.ts";
import { createFile, type FileSources, type ShownFile } from "./diff/file.ts";
import { inTreeOrder } from "./diff/tree.ts";
import type { LiveState } from "./live.ts";
import { view } from "./preferences.ts";

/** The diff's files in the tree's order, with what the reader has ticked. */
export function createFiles(key: string, diff: () => LiveState["diff"]) {
  const { id: project, param } = useProject();
  const viewed = createStored(
    `review.viewed.${project}.${key}`,
    v.array(v.tuple([v.string(), v.string()])),
    [],
  );
  const marks = createMemo(() => new Map(viewed.value()));
  const readBlob = async (id: string, path?: string) =>
    (await answerOf(routes.review.blobs[":id"].$get({ param: { ...param, id }, query: { path } }))).base64;
  const readText = async (id: string, path?: string) =>
    new TextDecoder().decode(Uint8Array.from(atob(await readBlob(id, path)), (byte) => byte.charCodeAt(0)));
  const sources: FileSources = {
    isSplit: view.isSplit.value,
    viewedAs: (path) => marks().get(path),
    readText,
    async readHunks(file) {
      const query = { ...diff().code, space: diff().space, file };
      const hunks = (await answerOf(routes.review.diff.$get({ param, query })))[0]?.hunks;
      if (typeof hunks === "string") return hunks;
      throw new MusterError("refused", `The changes to ${file} are too large to show. Open it in an editor.`);
    },
  };

  const latest = createMemo(() => new Map(diff().files.map((file) => [file.path, file])));
  const all = createMemo(
    mapArray(
      createMemo(() => inTreeOrder([...latest().keys()])),
      (path) => {
        let last: DiffFile;
        // A file that has left the diff may be asked for once more before it is dropped.
        const data = () => (last = latest().get(path) ?? last);
        return createFile(path, data, sources);
      },
    ),
  );
  const byPath = createMemo(() => new Map(all().map((file) => [file.path, file])));

  function setViewed(file: ShownFile, isViewed: boolean) {
    file.forgetFolding();
    viewed.update((before) => {
      const others = before.filter(([path]) => path !== file.path);
      return isViewed ? [...others, [file.path, file.mark()]] : others;
    });
  }
  return { all, get: (path: string | undefined) => byPath().get(path ?? ""), setViewed, readBlob, readText };
}
