import * as v from "valibot";
import { Title, Words } from "./text.ts";

export const ShellCommand = Words;

export const Subfolder = v.pipe(
  Title,
  v.check(
    (folder) => !folder.startsWith("/") && !folder.split("/").includes(".."),
    "it must be a folder inside the project, such as packages/web",
  ),
);

/** Why Muster runs a shell command. All but a named `command` and the user's `editor` run unattended. */
export type Purpose = "setup" | "teardown" | "check" | "command" | "editor";

/** Such as a dev server. Its `PORT` is `portOffset` above the tree's first, so that two can run side by side. */
export const NamedCommand = v.object({
  name: Title,
  command: ShellCommand,
  folder: v.optional(Subfolder),
  portOffset: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(9))),
});
export type NamedCommand = v.InferOutput<typeof NamedCommand>;

/** Commands and checks go by name, so two cannot share one. */
export const repeatedName = (all: { name: string }[]) =>
  all.find(({ name }, at) => all.findIndex((other) => other.name === name) < at)?.name;
