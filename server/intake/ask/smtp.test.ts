import * as v from "valibot";
import { expect, onTestFinished, test } from "vitest";
import { MAIL_LOGIN, startSmtp } from "../../../e2e/fixtures/smtp.ts";
import { Address, MailAccount } from "../../../shared/mail.ts";
import { routeTo, verifyAccount } from "./smtp.ts";

test("a server on another machine gets no password without verified TLS", async () => {
  const servers = await Promise.all([
    startSmtp(),
    startSmtp({ disabledCommands: ["STARTTLS"], allowInsecureAuth: true }),
  ]);
  onTestFinished(async () => void (await Promise.all(servers.map((smtp) => smtp.close()))));
  for (const { port, seen } of servers) {
    const account = { ...MAIL_LOGIN, host: "smtp.example.com", port };
    // The rules for that host, on a connection that stays on this machine.
    const route = { ...routeTo(account), host: "127.0.0.1" };
    await expect(verifyAccount(account, { route })).rejects.toThrow("gave no verified TLS connection");
    expect(seen.logins).toBe(0);
    await verifyAccount({ ...account, host: "localhost" });
    expect(seen.logins).toBe(1);
  }
});

test("an address is exactly one, and a host only a name", () => {
  expect(v.parse(Address, " Billing, Team <billing+csv@example.com> ")).toBe("billing+csv@example.com");
  expect(v.parse(Address, "büro@bücher.example")).toBe("büro@bücher.example");
  const several = ["a@example.com, b@example.com", "a@example.com, B <b@example.com>", "all: a@example.com;"];
  for (const bad of [...several, "a@example.com\r\nBcc: b@example.com", "a", ""])
    expect(v.is(Address, bad), bad).toBe(false);
  for (const host of ["smtp://example.com", "example.com:25", "127.0.0.999", ""])
    expect(v.is(MailAccount, { host, from: "a@example.com" }), host).toBe(false);
  expect(routeTo({ host: "127.0.0.1.example.com", port: 465 })).toMatchObject({
    secure: true,
    tls: { rejectUnauthorized: true },
  });
});
