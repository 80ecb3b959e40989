import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { addExtractor, DRAFT, SOURCE } from "../../../e2e/fixtures/intake.ts";
import type { Muster } from "../../../e2e/fixtures/muster.ts";
import { emlOf, MAIL_LOGIN, startSmtp } from "../../../e2e/fixtures/smtp.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import type { IntakeRequest } from "../../../shared/request/request.ts";
import type { MessageOffer } from "../../../shared/request/request-question.ts";

const FULL = { tags: ["full"] };
const MAIL = emlOf(
  { "Reply-To": "desk@example.com", Subject: "Invoice export", "Message-ID": "<first@example.com>" },
  SOURCE,
);

/** A request by mail, a mail server that is set up, and a paired page's calls. */
async function asking(muster: Muster, provider: string | null = null) {
  const smtp = await startSmtp();
  onTestFinished(smtp.close);
  const { call } = await muster.device();
  const project = await call("POST", "/projects", { path: muster.project });
  const api = (method: string, path: string, json?: unknown) =>
    call(method, `/projects/${project.body.id}/requests${path}`, json);
  const account = { ...MAIL_LOGIN, host: "127.0.0.1", port: smtp.port };
  expect(await api("PUT", "/mail", account)).toMatchObject({ status: 200 });
  const { id } = (await api("POST", "", { text: MAIL, provider })).body as IntakeRequest;
  const on = (method: string, path: string, json?: unknown) => api(method, `/${id}${path}`, json);
  const request = async (): Promise<IntakeRequest> => (await on("GET", "")).body;
  const offer = async (): Promise<MessageOffer> => (await on("GET", "/message")).body;
  return {
    smtp,
    account,
    id,
    api,
    on,
    request,
    offer,
    send: async (more = {}) => on("POST", "/messages", { code: (await offer()).code, by: "mail", ...more }),
    latest: async () => (await request()).messages.at(-1),
    questions: async () => (await request()).questions.map(({ state, text }) => `${state}: ${text}`),
  };
}

const filesWith = (folder: string, text: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => {
    const file = join(folder, name);
    return statSync(file, { throwIfNoEntry: false })?.isFile() && readFileSync(file).includes(text);
  });

test("the message that was shown goes out once, in the thread, and its reply joins the source once", async ({
  muster,
}) => {
  const { smtp, id, api, on, request, offer, send, latest, questions } = await asking(muster);
  await on("POST", "/questions", { text: "Who owns it?" });
  const stale = await offer();
  await on("POST", "/questions", { text: "Größe?\r\n.\r\nBcc: all@example.com <b>" });
  expect(await send({ code: stale.code })).toMatchObject({
    status: 409,
    body: { error: expect.stringContaining("has changed since") },
  });
  expect(await send({ to: "other@example.com" })).toMatchObject({ status: 409 });
  for (const edits of [
    { to: "a@example.com, b@example.com" },
    { to: null },
    { subject: "Hi\r\nBcc: all@example.com" },
  ])
    expect(await send({ edits })).toMatchObject({ status: 400 });

  const shown = await offer();
  expect(shown).toMatchObject({
    from: MAIL_LOGIN.from,
    to: "desk@example.com",
    subject: "Re: Invoice export",
  });
  const clicks = await Promise.all(
    Array.from({ length: 20 }, () => on("POST", "/messages", { code: shown.code, by: "mail" })),
  );
  expect(new Set(clicks.map(({ status, body }) => `${status} ${body.messages?.length}`))).toEqual(
    new Set(["200 1"]),
  );
  expect(await on("POST", "/messages", { code: shown.code, by: "copy" })).toMatchObject({ status: 409 });
  await expect.poll(latest).toMatchObject({ state: "sent" });
  const messageId = (await latest())?.messageId;
  expect(smtp.mails).toMatchObject([
    {
      recipients: ["desk@example.com"],
      subject: shown.subject,
      messageId,
      inReplyTo: "<first@example.com>",
      references: "<first@example.com>",
    },
  ]);
  expect(smtp.mails[0]?.text?.trimEnd()).toBe(shown.text);
  expect(smtp.mails[0]?.html).toBeUndefined();

  const reply = emlOf(
    { Subject: shown.subject, "Message-ID": "<reply@example.com>", "In-Reply-To": messageId },
    "Billing does.",
  );
  expect((await api("POST", "", { text: reply })).body).toMatchObject({ id, isRepeat: false });
  expect((await on("POST", "/answers", { text: reply })).body).toMatchObject({ isRepeat: true });
  expect((await request()).parts.map(({ kind }) => kind)).toEqual(["request", "answer"]);
  expect(await questions()).toEqual(["answered: Who owns it?", expect.stringMatching(/^answered: Größe/)]);

  const { body } = await on("POST", "/questions", { text: "When?" });
  for (const text of ["By when?", "How soon?"])
    await on("PATCH", `/questions/${body.questions[2].id}`, { text, base: "When?" });
  expect((await questions()).slice(2)).toEqual(["proposed: By when?", "proposed: How soon?"]);
  const edits = { to: "lead@example.com", subject: "Frist für =?utf-8?q?x?=", text: "Bis wann?\n.\nDanke" };
  await send({ edits });
  await expect
    .poll(() => smtp.mails[1])
    .toMatchObject({
      recipients: [edits.to],
      subject: edits.subject,
      text: `${edits.text}\n`,
      inReplyTo: "<reply@example.com>",
      references: `<first@example.com> ${messageId} <reply@example.com>`,
    });
});

test(
  "a new draft replaces the model's questions, but not what a person edited or rejected",
  FULL,
  async ({ muster }) => {
    const lacking = (...questions: string[]) => ({ ...DRAFT, owner: "", questions });
    const { id: provider, answers } = await addExtractor(muster, {
      "": lacking("Whose fault?", "Your salary?", "Which year?"),
    });
    const { id, request, questions, smtp } = await asking(muster, provider);
    await muster.json("intake", "wait", id);
    const [fault = "", salary = ""] = (await request()).questions.map(({ id }) => id.slice(0, 8));
    await muster.json("intake", "question", "edit", id, fault, "Who owns it?");
    await muster.json("intake", "question", "reject", id, salary);
    answers({ "": lacking("Whose fault?", "your  salary", "Which format?") });
    expect(await muster.run(["intake", "answer", id, "-", "--wait"], { input: "It is 2026." })).toMatchObject(
      { exitCode: 0 },
    );
    expect(await questions()).toEqual([
      "proposed: Who owns it?",
      "rejected: Your salary?",
      "proposed: Which format?",
    ]);
    expect(await request()).toMatchObject({ draft: 2, state: "needs_clarification", waitsFor: "approver" });

    const { code, text } = await muster.json<MessageOffer>("intake", "ask", id, "--to", "lead@example.com");
    expect(await muster.run(["intake", "ask", id, "--send", code])).toMatchObject({ exitCode: 1 });
    const copied = await muster.run(["intake", "ask", id, "--to", "lead@example.com", "--copy", code]);
    expect(copied.stdout).toContain(text);
    expect(await request()).toMatchObject({
      waitsFor: "requester",
      messages: [{ state: "copied", to: "lead@example.com" }],
    });
    expect(smtp.seen.recipients).toBe(0);
    await muster.json("intake", "message", "withdraw", id);
    expect(await muster.run(["intake", "ask", id, "--to", "lead@example.com", "--copy", code])).toMatchObject(
      { exitCode: 1 },
    );
    await muster.json(
      "intake",
      "ask",
      id,
      "--copy",
      (await muster.json<MessageOffer>("intake", "ask", id)).code,
    );

    answers({ "": DRAFT });
    const reply = emlOf(
      {
        Subject: "Re: Invoice export",
        "In-Reply-To": "<own@example.com>",
        References: "<first@example.com>",
      },
      "Billing.",
    );
    await muster.run(["intake", "add", "-", "--wait"], { input: reply });
    expect(await request()).toMatchObject({ draft: 3, state: "review_ready" });
    expect(await questions()).toEqual([
      "answered: Who owns it?",
      "rejected: Your salary?",
      "answered: Which format?",
    ]);
  },
);

test(
  "a refusal is kept without the password and can be retried, and the password stays with its server",
  FULL,
  async ({ muster }) => {
    const { smtp, account, id, api, on, offer, latest } = await asking(muster);
    await on("PUT", "/draft", { problem: DRAFT.problem });
    const other = await startSmtp();
    onTestFinished(other.close);
    const { password, ...rest } = account;
    for (const moved of [{ port: other.port }, { host: "localhost" }])
      expect((await api("PUT", "/mail", { ...rest, ...moved })).body.error).toContain("Give the password");
    expect(other.seen.logins).toBe(0);
    expect((await api("PUT", "/mail", { ...rest, password: "mistyped" })).body.error).toContain(
      "refused the login (535 No login with [password])",
    );
    expect((await api("PUT", "/mail", rest)).body).toEqual({ account: rest });
    await smtp.setUp(muster);
    expect(await muster.json("intake", "mail", "show")).toEqual(rest);
    expect(statSync(join(muster.home, "mail.json")).mode & 0o777).toBe(0o600);

    await on("POST", "/questions", { text: "Who owns it?" });
    smtp.failOnce("recipient", 550);
    const refused = await muster.run(["intake", "ask", id, "--send", (await offer()).code]);
    expect(refused).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("refused the recipient") });
    expect(await latest()).toMatchObject({
      state: "failed",
      failure: { status: 550, response: "550 Not for [password]" },
    });
    expect(await muster.json("attention")).toMatchObject([
      { reason: expect.stringMatching(/^A mail was not sent/) },
    ]);
    smtp.failOnce("text", 451);
    await muster.run(["intake", "message", "resend", id]);
    const second = await latest();
    expect(second).toMatchObject({ state: "failed", attempt: 2, failure: { status: 451 } });
    expect(await on("POST", `/messages/${second?.id}`, { ruling: "resend", attempt: 1 })).toMatchObject({
      status: 409,
    });
    expect(await muster.json("intake", "message", "resend", id)).toMatchObject({
      messages: [{ state: "sent", failure: null }],
    });
    expect(await muster.run(["intake", "message", "resend", id])).toMatchObject({ exitCode: 1 });
    expect(smtp.mails).toHaveLength(1);
    expect((await on("GET", "")).body.reason).toBeNull();
    expect([muster.home, muster.project].flatMap((folder) => filesWith(folder, password))).toEqual([
      "mail.json",
    ]);
  },
);

test(
  "after kill -9 a mail goes out if it cannot have before, and otherwise only on a person's word",
  FULL,
  async ({ muster }) => {
    const { smtp, id, on, send, latest, questions } = await asking(muster);
    async function crash() {
      await muster.killServer();
      await muster.json("intake", "wait", id);
    }
    await on("POST", "/questions", { text: "Who owns it?" });
    smtp.failOnce("recipient", "silence");
    await send();
    await expect.poll(() => smtp.seen.recipients).toBe(1);
    smtp.failOnce("text", "silence");
    await muster.killServer();
    await muster.json("intake", "list");
    await expect.poll(() => smtp.mails.length).toBe(1);
    await crash();
    expect(await latest()).toMatchObject({
      state: "unknown",
      failure: { message: expect.stringContaining("may or may not") },
    });
    await crash();
    expect(smtp.seen.recipients).toBe(2);

    smtp.failOnce("text", "hang-up");
    expect(await muster.run(["intake", "message", "resend", id])).toMatchObject({ exitCode: 1 });
    expect(await latest()).toMatchObject({ state: "unknown", attempt: 2 });
    await muster.json("intake", "message", "arrived", id);
    expect(await questions()).toEqual(["sent: Who owns it?"]);
    expect(smtp.mails.map(({ messageId }) => messageId)).toEqual(Array(2).fill((await latest())?.messageId));
  },
);
