import * as v from "valibot";
import { ShellCommand } from "./command.ts";
import { Title } from "./text.ts";

/** Most projects have none of these, so their absence is not worth a word. */
export const USUAL_COPIES = ["**/.env", "**/.env.*"];

export const WorktreeConfig = v.strictObject({
  branch: v.optional(Title, "muster/{{name}}-{{id}}"),
  base: v.optional(Title),
  copy: v.optional(v.array(Title), USUAL_COPIES),
  setup: v.optional(ShellCommand),
  teardown: v.optional(ShellCommand),
});
export type WorktreeConfig = v.InferOutput<typeof WorktreeConfig>;
