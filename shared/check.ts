import * as v from "valibot";
import { NamedCommand } from "./command.ts";
import { MAX_PATHS } from "./limits.ts";
import { Title } from "./text.ts";

export const Check = v.object({
  ...NamedCommand.entries,
  /** Files, folders and globs. With them, it runs only for a change that touches one. */
  paths: v.optional(v.pipe(v.array(Title), v.maxLength(MAX_PATHS))),
});
export type Check = v.InferOutput<typeof Check>;
