import { type Command, Option } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { MusterError, parse } from "../../../shared/error.ts";
import { MailAccount, SUBMISSION_PORT } from "../../../shared/mail.ts";
import type { IntakeRequest } from "../../../shared/request/request.ts";
import type { MessageRuling, QuestionChange } from "../../../shared/request/request-question.ts";
import { IdPrefix } from "../../../shared/text.ts";
import type { Db } from "../../store/database.ts";
import { type Call, callOf } from "../call.ts";
import { textOrStdin } from "../input.ts";
import { readSecret } from "../secret.ts";
import { waitUntil } from "../wait.ts";
import { accountDetails, mailText, messageLine, offerDetails, questionList } from "./intake-ask-format.ts";
import { fetchRequest, printWhenSettled } from "./intake-call.ts";
import { arrivalFrom } from "./intake-input.ts";

const loadAccount = () => import("../../intake/ask/account.ts");

function addQuestionCommands(question: Command) {
  async function change(command: Command, id: string, which: string, json: QuestionChange) {
    const call = callOf(command);
    const { route, param } = await call.item("requests", id);
    const question = encodeURIComponent(parse(IdPrefix, which, "The question's id"));
    call.print(
      await answerOf(route.questions[":question"].$patch({ param: { ...param, question }, json })),
      questionList,
    );
  }

  question
    .command("list <id>")
    .description("list a request's questions and messages")
    .action(async (id: string, _options, command: Command) => {
      const call = callOf(command);
      call.print(await fetchRequest(call, id), questionList);
    });
  question
    .command("add <id> <text>")
    .description('write a question of your own; "-" reads standard input')
    .action(async (id: string, text: string, _options, command: Command) => {
      const [call, json] = [callOf(command), { text: await textOrStdin(text) }];
      const { route, param } = await call.item("requests", id);
      call.print(await answerOf(route.questions.$post({ param, json })), questionList);
    });
  question
    .command("edit <id> <question> <text>")
    .description("reword a question that has not gone out")
    .action(async (id: string, which: string, text: string, _options, command: Command) =>
      change(command, id, which, { text: await textOrStdin(text) }),
    );
  question
    .command("reject <id> <question>")
    .description("leave a question out, also from later drafts")
    .action((id: string, which: string, _options, command: Command) =>
      change(command, id, which, { state: "rejected" }),
    );
  question
    .command("restore <id> <question>")
    .description("open a rejected question again")
    .action((id: string, which: string, _options, command: Command) =>
      change(command, id, which, { state: "proposed" }),
    );
}

/** By default, the latest. */
function messageIn({ messages }: IntakeRequest, prefix = "") {
  const message = messages.findLast(({ id }) => id.startsWith(prefix.toLowerCase()));
  if (message) return message;
  throw new MusterError("not-found", 'This request has no such message. See "muster intake question list".');
}

/** Waits for the mail server's answer. Exit code 1 unless it took the mail. */
async function printOutcome(call: Call, id: string, message: string) {
  const { storedMessages } = await import("../../intake/questions.ts");
  const isOver = (db: Db) =>
    storedMessages(db, id).every((one) => one.id !== message || one.state !== "sending");
  await waitUntil(call, isOver, Boolean);
  const request = await fetchRequest(call, id);
  const outcome = messageIn(request, message);
  call.print(request, () => messageLine(outcome));
  if (outcome.state !== "sent") process.exitCode = 1;
}

type Asking = { to?: string; subject?: string; text?: string; send?: string; copy?: string };

async function ask(id: string, { to, subject, text, send, copy }: Asking, command: Command) {
  const call = callOf(command);
  const edits = { subject, text: text === undefined ? text : await textOrStdin(text) };
  const { route, param } = await call.item("requests", id);
  const code = send ?? copy;
  if (code === undefined) {
    const offer = await answerOf(route.message.$get({ param, query: { to } }));
    return call.print(
      { ...offer, subject: subject ?? offer.subject, text: edits.text ?? offer.text },
      offerDetails,
    );
  }
  const by = send === undefined ? "copy" : "mail";
  const { message, ...request } = await answerOf(
    route.messages.$post({ param, json: { code, by, to, edits } }),
  );
  if (by === "mail") return printOutcome(call, request.id, message);
  call.print(request, () => mailText(messageIn(request, message)));
}

const RULINGS: Record<MessageRuling["ruling"], string> = {
  resend: "send a failed message again, or one whose outcome is unknown, which may then arrive twice",
  arrived: "record that a message whose outcome was unknown did arrive",
  withdraw: "take back a failed, unknown or copied message, so that its questions are open again",
};

function addRulingCommand(parent: Command, ruling: MessageRuling["ruling"]) {
  parent
    .command(`${ruling} <id> [message]`)
    .description(RULINGS[ruling])
    .action(async (id: string, which: string | undefined, _options, command: Command) => {
      const call = callOf(command);
      const { id: latest, attempt } = messageIn(await fetchRequest(call, id), which);
      const { route, param } = await call.item("requests", id);
      const message = which === undefined ? latest : which;
      const request = await answerOf(
        route.messages[":message"].$post({ param: { ...param, message }, json: { ruling, attempt } }),
      );
      if (ruling === "resend") await printOutcome(call, request.id, latest);
      else call.print(request, questionList);
    });
}

function addMailCommands(mail: Command) {
  mail
    .command("set <host>")
    .description("check and save an SMTP server; with --user, the password comes from standard input")
    .requiredOption("--from <address>", "the sender, to which answers go")
    .option("--port <number>", "465 starts with TLS; others use STARTTLS", String(SUBMISSION_PORT))
    .option("--user <name>", "for the login")
    .action(async (host: string, options: { port: string }, command: Command) => {
      const call = callOf(command);
      const given = parse(MailAccount, { ...options, host, port: Number(options.port) }, "The mail server");
      const typed = given.user ? await readSecret("Password (it is not shown): ") : "";
      const account = parse(
        MailAccount,
        { ...given, password: typed.replace(/[\r\n]+$/, "") || undefined },
        "The login",
      );
      call.print(await (await loadAccount()).saveAccount(call.home, account), accountDetails);
    });
  mail
    .command("show")
    .description("show the saved server, without its password")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      call.print((await loadAccount()).shownAccount(call.home), accountDetails);
    });
  mail
    .command("forget")
    .description("forget the server and its password")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      (await loadAccount()).forgetAccount(call.home);
      call.print(null, () => "Forgot the mail server.");
    });
}

export function addAskCommands(intake: Command) {
  addQuestionCommands(
    intake.command("question").description("write, edit and reject questions for the requester"),
  );
  intake
    .command("ask <id>")
    .description("show the message that the open questions make, with the code that approves it")
    .option("--to <address>", "in place of the address that the request came from")
    .option("--subject <text>", "in place of the subject")
    .option("--text <text>", 'in place of the whole text; "-" reads standard input')
    .addOption(
      new Option("--send <code>", "send the message that was shown with this code").conflicts("copy"),
    )
    .option("--copy <code>", "print that message, and record that you send it yourself")
    .action(ask);
  const message = intake.command("message").description("settle a message that did not simply go out");
  for (const ruling of Object.keys(RULINGS) as MessageRuling["ruling"][]) addRulingCommand(message, ruling);
  intake
    .command("answer <id> <file>")
    .description('add the requester\'s answer to the source, for a new draft; "-" reads standard input')
    .option("--wait", "return when the new draft is there; exit 1 if its extraction failed")
    .action(async (id: string, file: string, { wait }: { wait?: boolean }, command: Command) => {
      const [call, json] = [callOf(command), await arrivalFrom(file)];
      const { route, param } = await call.item("requests", id);
      await printWhenSettled(call, await answerOf(route.answers.$post({ param, json })), wait);
    });
  addMailCommands(intake.command("mail").description("set up the SMTP server that sends questions"));
}
