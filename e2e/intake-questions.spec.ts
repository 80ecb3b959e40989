import type { Page } from "@playwright/test";
import type { IntakeRequest } from "../shared/request/request.ts";
import { addExtractor, DRAFT, SOURCE } from "./fixtures/intake.ts";
import type { Muster } from "./fixtures/muster.ts";
import { emlOf, MAIL_LOGIN, type Smtp, startSmtp } from "./fixtures/smtp.ts";
import { test as base, expect, openApp } from "./fixtures/test.ts";

const test = base.extend<{ smtp: Smtp }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  smtp: async ({}, use) => {
    const smtp = await startSmtp();
    await use(smtp);
    await smtp.close();
  },
});
test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const ANSWER = "The billing team takes it.";
const PROPOSED = ["Whose fault is this?", "What is your budget?", "How many rows must one file hold?"];

/** Opens a request whose draft lacks two fields until it has `ANSWER`. */
async function openLacking(page: Page, muster: Muster, input: string) {
  const lacking = { ...DRAFT, owner: "", criteria: [], questions: PROPOSED };
  const { id: provider } = await addExtractor(muster, { [ANSWER]: DRAFT, "": lacking });
  const added = await muster.run(["--json", "intake", "add", "-", "--provider", provider, "--wait"], {
    input,
  });
  const { id, state } = JSON.parse(added.stdout) as IntakeRequest;
  expect(state).toBe("needs_clarification");
  await openApp(page, muster);
  await page.getByRole("banner").getByRole("link", { name: "Intake" }).click();
  await page.goto(page.url().replace(/(\/p\/[^/]+).*/, `$1/intake/${id}`));
  const questions = page.getByRole("region", { name: "Questions" });
  return {
    id,
    questions,
    message: questions.getByRole("article"),
    dialog: page.getByRole("dialog", { name: "Ask the requester" }),
    press: (name: string) => page.getByRole("button", { name, exact: true }).click(),
    owner: page.getByRole("region", { name: "Draft" }).getByRole("textbox", { name: "Owner" }),
  };
}

test("unsuitable questions are mended, go out as one mail, and the reply gives a new draft", {
  tag: "@full",
}, async ({ page, muster, smtp }) => {
  const mail = emlOf({ Subject: "Invoice export", "Message-ID": "<first@example.com>" }, SOURCE);
  const { id, questions, message, dialog, press, owner } = await openLacking(page, muster, mail);
  await expect(owner).toHaveValue("");
  await questions.getByText("Whose fault is this?").click();
  await questions.getByRole("textbox", { name: "Question", exact: true }).fill("Which team owns the export?");
  await page.keyboard.press("Enter");
  await questions
    .getByRole("listitem")
    .filter({ hasText: "budget" })
    .getByRole("button", { name: "Reject" })
    .click();
  await press("Send 2 questions…");

  await press("Add a mail server…");
  const setUp = page.getByRole("dialog", { name: "Mail server" });
  const typed = {
    Host: "127.0.0.1",
    Port: String(smtp.port),
    Sender: MAIL_LOGIN.from,
    User: MAIL_LOGIN.user,
  };
  for (const [label, value] of Object.entries({ ...typed, Password: "mistyped" }))
    await setUp.getByLabel(label).fill(value);
  await press("Check and save");
  await expect(setUp.getByRole("alert")).toContainText("refused the login");
  await setUp.getByLabel("Password").fill(MAIL_LOGIN.password);
  await press("Check and save");
  await expect(dialog).toContainText(`From ${MAIL_LOGIN.from}`);
  await expect(dialog.getByLabel("To", { exact: true })).toHaveValue("billing@example.com");

  await muster.json("intake", "question", "add", id, "By when is it needed?");
  await press("Send the mail");
  await expect(dialog.getByRole("alert")).toContainText("has changed since it was shown");
  await press("Show the new message");
  await expect(dialog.getByLabel("Text")).toHaveValue(/3\. By when/);
  const shown = await dialog.getByLabel("Text").inputValue();
  await dialog.getByLabel("To", { exact: true }).fill("desk@example.com");
  await page.keyboard.press("Enter");
  await dialog.getByLabel("Text").press("Control+Enter");
  await expect(dialog.getByRole("button", { name: "Send the mail" })).toHaveAttribute("aria-busy", "false");
  expect(smtp.seen.recipients).toBe(0);
  smtp.failOnce("text", 451);
  await dialog.getByRole("button", { name: "Send the mail" }).dblclick();
  await expect(message.getByRole("alert")).toContainText("refused for now (451");
  await press("Try again");
  await expect(message).toContainText("Sent");
  expect(smtp.mails).toMatchObject([{ recipients: ["desk@example.com"], text: `${shown}\n` }]);
  expect(shown).toContain("1. Which team owns the export?\n2. How many rows");
  expect(shown).not.toMatch(/fault|budget/);

  const reply = emlOf({ Subject: "Re: Invoice export", "In-Reply-To": smtp.mails[0]?.messageId }, ANSWER);
  const dataTransfer = await page.evaluateHandle((text) => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([text], "reply.eml"));
    return dropped;
  }, reply);
  await questions.dispatchEvent("drop", { dataTransfer });
  await press("Add to the source");
  await expect(message).toContainText("Answered");
  await expect(page.getByRole("region", { name: "Source" })).toContainText(ANSWER);
  await expect(owner).toHaveValue(DRAFT.owner);
  expect(await muster.json("intake", "list")).toMatchObject([{ state: "review_ready", draft: 2 }]);
});

test("without a mail server the questions are copied, and the answer is pasted", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  const { id, questions, message, dialog, press, owner } = await openLacking(
    page,
    muster,
    SOURCE + "\nAnd so on.".repeat(60),
  );
  await questions.getByLabel("Add a question").fill("By when is it needed?");
  await page.keyboard.press("Enter");
  await press("Send 4 questions…");
  await expect(dialog.getByLabel("Text")).toHaveValue(/4\. By when/);
  const shown = await dialog.getByLabel("Text").inputValue();
  await press("Copy to send myself");
  await expect(message).toContainText("Copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(shown);
  expect(await muster.json("intake", "show", id)).toMatchObject({
    waitsFor: "requester",
    messages: [{ state: "copied", text: shown }],
  });

  await press("Add an answer…");
  await page.getByRole("dialog").getByLabel("Answer").fill(ANSWER);
  await press("Add to the source");
  await expect(message).toContainText("Answered");
  await expect(owner).toHaveValue(DRAFT.owner);
  await press("Go to the answer");
  await expect(page.getByRole("region", { name: "Source" }).getByText(ANSWER)).toBeInViewport();
});
