import { type Command, Option } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { MusterError } from "../../../shared/error.ts";
import { type Landing, type NewMerge, Strategy } from "../../../shared/landing.ts";
import { counted, shortSha } from "../../../shared/text.ts";
import { callOf } from "../call.ts";
import { brief } from "../format.ts";
import { textOrStdin } from "../input.ts";
import { onWork, workCommand } from "./work-argument.ts";

type Base = { base?: string };

const describeLanding = ({ baseBranch, commit, ticket, override }: Landing) =>
  [
    `Merged into ${baseBranch} as ${shortSha(commit)}.`,
    override && "Your override is on record.",
    ticket && `Ticket ${brief(ticket)} is done.`,
  ]
    .filter(Boolean)
    .join(" ");

async function edited(draft: string) {
  if (process.stdin.isTTY && process.stdout.isTTY)
    return (await import("../edit-text.ts")).editMessage(draft);
  throw new MusterError(
    "refused",
    `Nothing was committed. Give --message, or take this draft with --no-edit:\n\n${draft}`,
  );
}

export function addLandingCommands(program: Command) {
  workCommand(program, "commit", "commit all that is uncommitted in a piece of work")
    .option("-m, --message <text>", 'or "-" for standard input; by default, a draft opens in your editor')
    .option("--no-edit", "take the draft as it is")
    .action(async (name: string, options: Base & { message?: string; edit: boolean }, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      const query = onWork(name, options);
      async function drafted() {
        const { commit } = await answerOf(routes.landing.drafts.$get({ param, query }));
        return options.edit ? edited(commit) : commit;
      }
      const message = options.message === undefined ? await drafted() : await textOrStdin(options.message);
      const code = await answerOf(routes.landing.commit.$post({ param, json: { ...query, message } }));
      call.print(code, ({ head }) => `Committed as ${shortSha(head)}.`);
    });

  workCommand(program, "merge", "land a piece of work on its base, or say why not")
    .addOption(new Option("--strategy <how>", "by default, a merge commit").choices(Strategy.options))
    .option("-m, --message <text>", "of the merge or squash commit")
    .option("--override <reason>", "merge without fresh passing verdicts; it is recorded")
    .action(async (name: string, options: Omit<NewMerge, "work">, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      const json = { ...options, ...onWork(name, options) };
      call.print(await answerOf(routes.landing.merge.$post({ param, json })), describeLanding);
    });

  workCommand(program, "update", "bring a piece of work up to date with its base")
    .option("--hand-over", "begin a merge that conflicts, and ask the agent to resolve it")
    .action(async (name: string, options: Base & { handOver?: boolean }, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      const request = { param, json: onWork(name, options) };
      if (options.handOver) {
        const agent = await answerOf(routes.landing["hand-over"].$post(request));
        return call.print(agent, ({ id }) => `Agent ${brief(id)} has the conflict. Commit when it is done.`);
      }
      call.print(await answerOf(routes.landing.update.$post(request)), ({ gained, unfetched }) =>
        [
          gained > 0 ? `Merged ${counted(gained, "commit")} of its base.` : "It is up to date.",
          ...(unfetched ? [`The base could not be fetched. ${unfetched}`] : []),
        ].join(" "),
      );
    });
}
