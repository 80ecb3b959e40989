import type { Command } from "commander";
import { execa } from "execa";
import { pathOf } from "../../../server/cli/command-path.ts";
import { createProgram } from "../../../server/cli/program.ts";
import { messageOf } from "../../../shared/error.ts";
import type { Env } from "../../fixtures/sandbox.ts";
import { quantile } from "../statistics.ts";
import { shown } from "../table.ts";
import { LEFT_OUT, SCRIPTS, type Time } from "./command-scripts.ts";
import type { Project } from "./project.ts";
import type { Sample, Wanted } from "./timings.ts";

// These say so with their exit code: the sandbox has no agent CLI, and the wave has not succeeded.
const MAY_EXIT_WITH_1 = ["doctor", "wave wait"];

const leavesOf = (command: Command): string[] =>
  command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [pathOf(command).join(" ")];

const COMMANDS = leavesOf(await createProgram());
const titleOf = (command: string) => `\`${command || "muster"}\``;
const startsWithWords = (line: string, words: string) => `${line} `.startsWith(`${words} `);

async function timed<T>(work: () => Promise<T>) {
  const began = performance.now();
  return [await work(), performance.now() - began] as const;
}

/** Each command runs right after a bare `node` in the same environment, and the difference counts. */
export async function measureCommands(project: Project, { only, rounds }: Wanted) {
  const { muster } = project;
  const samples: Sample[] = [];
  const floors: number[] = [];

  const timeIn =
    (env: Env): Time =>
    async (words, ...values) => {
      const args = words.flatMap((part, at) => [
        ...part.split(" ").filter(Boolean),
        ...values.slice(at, at + 1),
      ]);
      const command = COMMANDS.find((name) => startsWithWords(args.join(" "), name)) ?? "";
      const [, floor] = await timed(() =>
        execa(process.execPath, ["-e", ""], { env: muster.env, extendEnv: false }),
      );
      const [{ exitCode, stdout, stderr }, ms] = await timed(() => muster.run(["--json", ...args], { env }));
      if (exitCode !== 0 && !MAY_EXIT_WITH_1.includes(command))
        throw new Error(`${command}: ${stderr || stdout}`);
      floors.push(floor);
      samples.push({ name: titleOf(command), column: "ms", value: ms - floor });
      // Only `run export` prints more than one value.
      return JSON.parse(stdout.split("\n", 1)[0] ?? "");
    };

  for (const [name, script] of Object.entries(SCRIPTS).filter(([name]) => only.test(name))) {
    try {
      for (let round = 0; round < rounds; round++)
        await script(timeIn({}), project, (id) => timeIn({ MUSTER_AGENT: id }));
    } catch (error) {
      console.error(`The script "${name}" failed at ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
  console.error(`Bare node took ${shown(quantile(floors, 0.5))} ms`);
  return samples;
}

/** Says why each command of the tree that has no sample has none. */
export function listOfLeftOut(samples: Sample[]) {
  const explained = Object.keys(LEFT_OUT).flatMap((list) => list.split(", "));
  const forgotten = COMMANDS.filter(
    (command) =>
      !samples.some(({ name }) => name === titleOf(command)) &&
      !explained.some((words) => startsWithWords(command, words)),
  );
  const lines = Object.entries(LEFT_OUT);
  if (forgotten.length > 0) lines.push([forgotten.join(", "), "NO SCRIPT times these."]);
  return lines.map(([list, why]) => `- ${list.split(", ").map(titleOf).join(", ")}: ${why}`).join("\n");
}
