import { type Command, InvalidArgumentError } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { timeOf } from "../../../shared/text.ts";
import {
  alsoUnsaved,
  describeBytes,
  describeOverlap,
  type ListedWorktree,
  type Removal,
  type SavedWork,
  TREE_STATES,
} from "../../../shared/upkeep.ts";
import { callOf } from "../call.ts";
import { brief, table } from "../format.ts";
import { workNamed } from "./work-argument.ts";

const WORK = 'an agent, run, ticket, branch or worktree, or "." for the tree that you are in';

const notesOn = ({ id, unsaved, keptFor, overlaps }: ListedWorktree) =>
  [
    alsoUnsaved({ unsaved, keptFor }) && `has ${unsaved}`,
    keptFor && `is kept: ${keptFor}`,
    ...overlaps.map(describeOverlap),
  ].flatMap((note) => (note ? `${brief(id)}: ${note}` : []));

function worktreeList(worktrees: ListedWorktree[]) {
  const rows = table(
    ["ID", "BRANCH", "STATE", "TICKET", "AGENT", "RUN", "PORTS", "DISK", "PATH"],
    worktrees.map(({ id, kind, branch, state, ticket, agents, live, run, ports, diskBytes, path }) => [
      brief(id),
      branch ?? `(${kind})`,
      TREE_STATES[state].toLowerCase(),
      brief(ticket),
      live.length > 0 ? `${live.map(brief).join(", ")} (live)` : brief(agents.at(-1)),
      brief(run),
      ports && `${ports.first}-${ports.last}`,
      diskBytes === null ? "measuring" : describeBytes(diskBytes),
      path,
    ]),
    'No worktrees. "muster agent start" and "muster combo run" make one with --worktree.',
  );
  return [rows, worktrees.flatMap(notesOn).join("\n")].filter(Boolean).join("\n\n");
}

const removalReport = ({ path, branch, isBranchKept, saved, teardownFailure }: Removal) =>
  [
    `Removed ${path}${teardownFailure ? `, though ${teardownFailure}` : ""}.`,
    isBranchKept && `The branch ${branch} stays.`,
    saved &&
      `Saved ${saved.summary} in ${saved.folder}.\n"muster worktree restore ${brief(saved.id)}" brings it back.`,
  ]
    .filter(Boolean)
    .join("\n");

const savedList = (all: SavedWork[]) =>
  table(
    ["ID", "BRANCH", "SAVED", "RESTORED", "HOLDS"],
    all.map(({ id, branch, at, restoredAt, summary }) => [
      brief(id),
      branch,
      timeOf(at),
      restoredAt ? timeOf(restoredAt) : undefined,
      summary,
    ]),
    "Nothing is saved. A forced removal saves what the worktree held.",
  );

function asLine(text: string) {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a line's number, such as 42.");
}

function addRemovalCommands(worktree: Command) {
  worktree
    .command("remove <id>")
    .description("remove a worktree, named by its branch or by its own, its agent's or its run's id")
    .option("--force", "stop its agents, save what is not committed, and keep an unmerged branch")
    .action(async (id: string, json: { force?: boolean }, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("worktrees", id);
      call.print(await answerOf(route.remove.$post({ param, json })), removalReport);
    });

  worktree
    .command("saved")
    .description("list the work that was saved from removed worktrees")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      call.print(await answerOf(routes.worktrees.saved.$get({ param })), savedList);
    });

  worktree
    .command("restore <id>")
    .description(
      "bring a removed worktree back with its saved work; takes that work's id, or what remove took",
    )
    .action(async (id: string, _options, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("worktrees", id);
      call.print(
        await answerOf(route.restore.$post({ param })),
        ({ path, branch }) => `Restored ${path}${branch ? `, on ${branch}` : ""}.`,
      );
    });

  worktree
    .command("forget <id>")
    .description("delete saved work for good")
    .action(async (id: string, _options, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("worktrees", id);
      call.print(await answerOf(route.forget.$post({ param })), ({ summary }) => `Deleted ${summary}.`);
    });
}

function addPlaceCommands(worktree: Command) {
  const inTree = (name: string, description: string) =>
    worktree.command(name).description(description).argument("<work>", WORK);

  inTree("open", "open a tree, or a file in it, in your editor")
    .argument("[file]", "from the top of the tree")
    .option("--line <number>", "in that file", asLine)
    .action(async (work: string, file: string | undefined, { line }: { line?: number }, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      const opened = await answerOf(
        routes.worktrees.open.$post({ param, json: { work: workNamed(work), file, line } }),
      );
      call.print(opened, ({ path, agent }) => `Opened ${path}${agent ? " in a tile" : ""}.`);
    });

  inTree("shell", "open a Shell tile in a tree").action(async (work: string, _options, command: Command) => {
    const call = callOf(command);
    const { routes, param } = await call.project();
    const agent = await answerOf(routes.worktrees.shell.$post({ param, json: { work: workNamed(work) } }));
    call.print(agent, ({ id, cwd }) => `Opened the shell ${brief(id)} in ${cwd}.`);
  });

  inTree("path", "print a tree's folder").action(async (work: string, _options, command: Command) => {
    const call = callOf(command);
    const { routes, param } = await call.project();
    call.print(
      await answerOf(routes.worktrees.path.$post({ param, json: { work: workNamed(work) } })),
      ({ path }) => path,
    );
  });

  inTree("run", "start one of the project's named commands in a tile, on the tree's ports")
    .argument("<name>", 'from "commands" in .muster/config.json')
    .action(async (work: string, name: string, _options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      call.print(
        await answerOf(routes.worktrees.run.$post({ param, json: { work: workNamed(work), name } })),
        ({ id, link, wasRunning }) =>
          `${name} ${wasRunning ? "was already running" : "has started"} as ${brief(id)}${link ? `: ${link}` : "."}`,
      );
    });

  worktree
    .command("editor [command]")
    .description('show or set your editor\'s command; "" lets Muster find one')
    .action(async (wanted: string | undefined, _options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      const { editor } = routes.worktrees;
      const setting = await answerOf(
        wanted === undefined ? editor.$get({ param }) : editor.$put({ param, json: { command: wanted } }),
      );
      call.print(
        setting,
        ({ chosen, usual }) => chosen ?? (usual ? `${usual} (found)` : "No editor was found."),
      );
    });
}

export function addWorktreeCommands(program: Command) {
  const worktree = program.command("worktree").description("list, open, remove and restore worktrees");

  worktree
    .command("list")
    .description("list the project's worktrees, with their state, ports and disk use")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      call.print(await answerOf(routes.worktrees.$get({ param })), worktreeList);
    });
  addPlaceCommands(worktree);
  addRemovalCommands(worktree);
}
