import { type Command, Option } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { MusterError, parse } from "../../../shared/error.ts";
import { ForgeKind, ForgeLogin, SiteAddress } from "../../../shared/forge.ts";
import { Strategy } from "../../../shared/landing.ts";
import { counted } from "../../../shared/text.ts";
import { callOf } from "../call.ts";
import { textOrStdin } from "../input.ts";
import { accessOf } from "../place.ts";
import { readSecret } from "../secret.ts";
import { forgeList, planDetails, pullDetails, viewDetails } from "./forge-format.ts";
import { onWork, workCommand } from "./work-argument.ts";

const loadSites = () => import("../../forge/sites.ts");

const readToken = () =>
  readSecret("Token (it is not shown; leave it empty to use the login that you have): ");

function addLoginCommands(forge: Command) {
  forge
    .command("login <address>")
    .description(
      "save a GitHub or GitLab, with the token on standard input; with none, your gh or glab login serves",
    )
    .addOption(
      new Option("--kind <kind>", "what runs there, if its name does not tell").choices(ForgeKind.options),
    )
    .option("--api <address>", "its API, if that is not in the usual place")
    .option("--ssh-host <host>", "the host in its SSH remotes, if that is another")
    .action(async (url: string, options: object, command: Command) => {
      const call = callOf(command);
      const site = parse(ForgeLogin, { ...options, url }, "The forge");
      const login = parse(
        ForgeLogin,
        { ...site, token: (await readToken()).trim() || undefined },
        "The login",
      );
      const done = await (await loadSites()).logIn(accessOf(call), login);
      call.print(done, ({ url, user }) => `Logged in to ${url} as ${user}.`);
    });

  forge
    .command("list")
    .description("list the forges, and where each one's token comes from")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      call.print(await (await loadSites()).listForges(accessOf(call)), forgeList);
    });

  forge
    .command("logout <address>")
    .description("forget a saved forge and its token")
    .action(async (url: string, _options, command: Command) => {
      const call = callOf(command);
      const done = (await loadSites()).logOut(accessOf(call), parse(SiteAddress, url, "The address"));
      call.print(done, ({ url }) => `Forgot ${url}.`);
    });
}

type Base = { base?: string };
type Opening = Base & {
  title?: string;
  bodyFile?: string;
  draft?: boolean;
  head?: string;
  replace?: string;
  dryRun?: boolean;
};

async function textIn(file: string) {
  return file === "-" ? textOrStdin(file) : (await import("../../config/json-file.ts")).readText(file);
}

function addPullCommands(pr: Command) {
  workCommand(pr, "open", "push the work, and open or update its pull request with the evidence as its text")
    .option("--title <text>", "in place of the ticket's")
    .option("--body-file <file>", 'in place of the evidence; "-" reads standard input')
    .option("--draft", "open it as a draft")
    .option("--head <sha>", "only if the work is still at this commit")
    .option("--replace <sha>", "overwrite the remote branch, if it is still at this commit")
    .option("--dry-run", "show the commits and the text that would leave, and send nothing")
    .action(async (name: string, options: Opening, command: Command) => {
      const { title, bodyFile, draft, replace, dryRun } = options;
      const [call, on] = [callOf(command), onWork(name, options)];
      const body = bodyFile === undefined ? undefined : await textIn(bodyFile);
      const { routes, param } = await call.project();
      const plan = await answerOf(routes.forge.open.$get({ param, query: on }));
      if (dryRun) {
        const shown = { ...plan, title: title ?? plan.title, body: body ?? plan.body };
        return call.print(shown, (plan) => `${planDetails(plan)}\n\n${plan.title}\n\n${plan.body}`);
      }
      if (!call.json) call.print(plan, (plan) => `${planDetails(plan)}\n`);
      const json = { ...on, title, body, draft, replace, head: options.head ?? plan.head };
      call.print(await answerOf(routes.forge.open.$post({ param, json })), pullDetails);
    });

  workCommand(pr, "show", "show its pull request, with the state of its CI and reviews").action(
    async (name: string, options: Base, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      const { pull, drift } = await answerOf(
        routes.forge.refresh.$post({ param, json: onWork(name, options) }),
      );
      if (!pull)
        throw new MusterError("not-found", 'That work has no pull request. Open one with "muster pr open".');
      call.print({ ...pull, drift }, viewDetails);
    },
  );

  workCommand(pr, "fetch", "bring in the commits that were pushed to its pull request from elsewhere").action(
    async (name: string, options: Base, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      const { pull, drift } = await answerOf(
        routes.forge.fetch.$post({ param, json: onWork(name, options) }),
      );
      if (pull) call.print({ ...pull, drift }, viewDetails);
    },
  );

  workCommand(pr, "send", "give the failing CI logs and the unresolved review comments to its agent").action(
    async (name: string, options: Base, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      call.print(
        await answerOf(routes.forge.send.$post({ param, json: onWork(name, options) })),
        ({ agent, jobs, comments }) =>
          `Sent ${counted(jobs, "failed job")} and ${counted(comments, "comment")} to ${agent.name}.`,
      );
    },
  );

  workCommand(pr, "ready", "mark its draft pull request as ready for review").action(
    async (name: string, options: Base, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      call.print(
        await answerOf(routes.forge.ready.$post({ param, json: onWork(name, options) })),
        pullDetails,
      );
    },
  );

  workCommand(pr, "merge", "merge its pull request on the forge, or refuse and say why")
    .addOption(new Option("--strategy <how>", "by default, a merge commit").choices(Strategy.options))
    .option("--head <sha>", "the commit to merge; by default, the one that the work is at here")
    .option("--override <reason>", "merge without fresh passing verdicts; the reason is recorded")
    .action(
      async (
        name: string,
        options: Base & { strategy?: Strategy; head?: string; override?: string },
        command: Command,
      ) => {
        const call = callOf(command);
        const { routes, param } = await call.project();
        const { strategy, head, override } = options;
        const json = { ...onWork(name, options), strategy, head, override };
        call.print(await answerOf(routes.forge.merge.$post({ param, json })), pullDetails);
      },
    );
}

export function addForgeCommands(program: Command) {
  addPullCommands(program.command("pr").description("open, follow and merge pull and merge requests"));
  addLoginCommands(program.command("forge").description("log in to GitHub and GitLab"));
}
