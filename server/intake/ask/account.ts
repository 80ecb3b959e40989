import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { MusterError } from "../../../shared/error.ts";
import { MailAccount, type ShownAccount } from "../../../shared/mail.ts";
import { readText, writeJson } from "../../config/json-file.ts";
import { verifyAccount } from "./smtp.ts";

export const NO_ACCOUNT = 'No mail server is set up. Add one in Settings or with "muster intake mail set".';

const SavedFile = v.pipe(v.string(), v.parseJson(), MailAccount);

const fileIn = (home: string) => join(home, "mail.json");

const readFile = (home: string) =>
  existsSync(fileIn(home)) ? v.safeParse(SavedFile, readText(fileIn(home))) : undefined;

/** A damaged file counts as none here, so that it hinders neither copying a message nor saving anew. */
export function usableAccount(home: string) {
  const read = readFile(home);
  return read?.success ? read.output : undefined;
}

const withoutPassword = ({ password: _password, ...shown }: MailAccount): ShownAccount => shown;

export function shownAccount(home: string) {
  const read = readFile(home);
  if (!read) return null;
  // The parser's own words would quote the file, and so perhaps the password.
  if (!read.success)
    throw new MusterError(
      "invalid",
      `${fileIn(home)} is not valid. Mend it, or set up the mail server anew.`,
    );
  return withoutPassword(read.output);
}

/** The saved password serves only the login that it was given for. */
function passwordFor(home: string, { host, port, user, password }: MailAccount) {
  if (!user && password) throw new MusterError("invalid", "A password needs a user. Give both, or neither.");
  if (!user || password) return password;
  const saved = usableAccount(home);
  if (saved?.password && saved.host === host && saved.port === port && saved.user === user)
    return saved.password;
  const why = saved?.password ? " The saved one is not used for another host, port or user." : "";
  throw new MusterError("invalid", `Give the password of ${user} at ${host}.${why}`);
}

/** Saves only what the mail server has just accepted. */
export async function saveAccount(home: string, given: MailAccount) {
  const account = { ...given, password: passwordFor(home, given) };
  await verifyAccount(account);
  writeJson(fileIn(home), account);
  return withoutPassword(account);
}

export const forgetAccount = (home: string) => rmSync(fileIn(home), { force: true });
