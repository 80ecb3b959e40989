import type { Command } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { MusterError } from "../../../shared/error.ts";
import type { RequestSummary } from "../../../shared/request/request.ts";
import { WEBHOOK_PATH, webhookExample } from "../../../shared/request/request-source.ts";
import { type Call, callOf } from "../call.ts";
import { brief } from "../format.ts";
import { addAskCommands } from "./intake-ask-commands.ts";
import { fetchRequest, printWhenSettled } from "./intake-call.ts";
import { addDraftCommands } from "./intake-draft-commands.ts";
import { intakeSettingsDetails, requestDetails, requestList, wholeRequest } from "./intake-format.ts";
import { arrivalFrom } from "./intake-input.ts";
import { addWorkCommands } from "./intake-work-commands.ts";

/** False for --no-provider. */
type Drafter = { provider?: string | false };

const providerIn = ({ provider }: Drafter) => (provider === false ? null : provider);

/** The server lists only what a row shows. A script gets each request as `show` gives it. */
async function wholeRequests(call: Call, listed: RequestSummary[]) {
  const { getRequest } = await import("../../intake/view.ts");
  return call.withStore((store) => store.read((db) => listed.map(({ id }) => getRequest(db, id))));
}

async function writeOriginal(call: Call, id: string, number: number) {
  const { parts } = await fetchRequest(call, id);
  const part = parts[number - 1]?.id;
  if (!part) throw new MusterError("not-found", `The request has no such part. Give 1 to ${parts.length}.`);
  const { route, param } = await call.item("requests", id);
  const response = await route.parts[":part"].original.$get({ param: { ...param, part } });
  if (!response.ok) throw new MusterError("unavailable", "The source could not be read. Try again.");
  const bytes = Buffer.from(await response.arrayBuffer());
  if (call.json) return call.print({ base64: bytes.toString("base64") }, String);
  if (process.stdout.isTTY)
    throw new MusterError("refused", "Those bytes could drive your terminal. Send them to a file or a pipe.");
  process.stdout.write(bytes);
}

function addSourceCommands(intake: Command) {
  intake
    .command("add <file>")
    .description('add a request from text, Markdown or an .eml file; "-" reads standard input')
    .option("--provider <id>", "drafts it, in place of your chosen provider")
    .option("--no-provider", "fill in the draft yourself")
    .option("--wait", "return when it needs a person; exit 1 if its extraction failed")
    .action(async (file: string, options: Drafter & { wait?: boolean }, command: Command) => {
      const call = callOf(command);
      const json = { ...(await arrivalFrom(file)), provider: providerIn(options) };
      const { routes, param } = await call.project();
      await printWhenSettled(call, await answerOf(routes.requests.$post({ param, json })), options.wait);
    });

  intake
    .command("list")
    .description("list the requests, and whom each waits for")
    .option("--discarded", "list the discarded ones")
    .action(async ({ discarded }: { discarded?: boolean }, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      const all = await answerOf((discarded ? routes.requests.discarded : routes.requests).$get({ param }));
      const empty = discarded
        ? "No request is discarded."
        : 'No requests. Add one with "muster intake add FILE".';
      call.print(call.json ? await wholeRequests(call, all) : all, (all) => requestList(all, empty));
    });

  intake
    .command("show <id>")
    .description("show a request with its draft, source and audit log")
    .action(async (id: string, _options, command: Command) => {
      const call = callOf(command);
      call.print(await fetchRequest(call, id), wholeRequest);
    });

  intake
    .command("wait <id>")
    .description("return when a request needs a person or is completed; exit 1 if it failed")
    .action(async (id: string, _options, command: Command) => {
      const call = callOf(command);
      await printWhenSettled(call, await fetchRequest(call, id), true);
    });

  intake
    .command("original <id>")
    .description("write a request's source to standard output, byte for byte")
    .option("--part <number>", "2 is its first answer", "1")
    .action((id: string, { part }: { part: string }, command: Command) =>
      writeOriginal(callOf(command), id, Number(part)),
    );

  intake
    .command("discard <id>")
    .description("take a request off the list")
    .action(async (id: string, _options, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("requests", id);
      call.print(
        await answerOf(route.$delete({ param })),
        ({ id, title }) => `Discarded "${title}". Bring it back with "muster intake restore ${brief(id)}".`,
      );
    });

  intake
    .command("restore <id>")
    .description("bring back a discarded request")
    .action(async (id: string, _options, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("requests", id);
      call.print(await answerOf(route.restore.$post({ param })), requestDetails);
    });
}

function addSettingsCommands(intake: Command) {
  intake
    .command("settings")
    .description("show the chosen provider and the webhook, or choose the provider")
    .option("--provider <id>", "drafts new requests, in all your projects")
    .option("--no-provider", "fill in each draft yourself")
    .action(async (options: Drafter, command: Command) => {
      const [call, provider] = [callOf(command), providerIn(options)];
      const { routes, param } = await call.project();
      const { settings } = routes.requests;
      const answer =
        provider === undefined ? settings.$get({ param }) : settings.$put({ param, json: { provider } });
      call.print(await answerOf(answer), intakeSettingsDetails);
    });

  const webhook = intake.command("webhook").description("let a program on this machine add requests");
  webhook
    .command("token")
    .description("make the project's token, in place of any earlier one, and show it once")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      const { port } = await answerOf((await call.control()).status.$get({ query: {} }));
      const { token } = await answerOf(routes.requests.settings.webhook.$post({ param }));
      call.print(
        { url: `http://127.0.0.1:${port}${WEBHOOK_PATH}`, token },
        ({ url }) =>
          `${token}\n\nCopy the token now: it is not shown again. To send a request:\n${webhookExample(url, token)}`,
      );
    });
  webhook
    .command("revoke")
    .description("turn the webhook off")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      call.print(
        await answerOf(routes.requests.settings.webhook.$delete({ param })),
        () => "The webhook is off.",
      );
    });
}

export function addIntakeCommands(program: Command) {
  const intake = program.command("intake").description("turn a loose request into approved work");
  addSourceCommands(intake);
  addAskCommands(intake);
  addDraftCommands(intake);
  addWorkCommands(intake);
  addSettingsCommands(intake);
}
