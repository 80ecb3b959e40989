import { MusterError } from "../../../shared/error.ts";
import type { Db } from "../../store/database.ts";
import { partsOf, storedRequest } from "../queries.ts";

/** The bytes of a part, as they arrived. */
export function originalOf(db: Db, request: string, part: string) {
  const found = partsOf(db, storedRequest(db, request, true).id).find(({ id }) => id === part);
  if (!found) throw new MusterError("not-found", "The request has no such part. Show it to see its parts.");
  return found.original === null ? Buffer.from(found.text) : Buffer.from(found.original, "base64");
}
