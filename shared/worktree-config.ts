import * as v from "valibot";
import { ShellCommand } from "./command.ts";
import { Title } from "./text.ts";

export const WorktreeConfig = v.object({
  branch: v.optional(Title, "muster/{{name}}-{{id}}"),
  base: v.optional(Title),
  copy: v.optional(v.array(Title), ["**/.env", "**/.env.*"]),
  setup: v.optional(ShellCommand),
  teardown: v.optional(ShellCommand),
});
export type WorktreeConfig = v.InferOutput<typeof WorktreeConfig>;
