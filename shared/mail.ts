import * as v from "valibot";

const MAX_ADDRESS_CHARS = 254;
const ATOM = "[\\p{L}\\p{M}\\p{N}!#$%&'*+/=?^_`{|}~-]+";
const LABEL = "[\\p{L}\\p{M}\\p{N}-]+";

/** No list, group or quoted part, so that it can only ever mean one mailbox. */
const ONE_ADDRESS = new RegExp(`^${ATOM}(\\.${ATOM})*@${LABEL}(\\.${LABEL})*$`, "u");

/** A name before it, as a mail program copies it, is dropped. */
export const Address = v.pipe(
  v.string(),
  v.trim(),
  v.transform((text) => text.replace(/^[^<>@\p{Cc}]*<([^<>]*)>$/u, "$1")),
  v.maxLength(MAX_ADDRESS_CHARS, `it is over the limit of ${MAX_ADDRESS_CHARS} characters`),
  v.regex(ONE_ADDRESS, "give exactly one address, such as name@example.com"),
);

const NOT_A_HOST = "give only the server's name, such as smtp.example.com";
const NOT_A_PORT = "give a port from 1 to 65535";

/** Spelled as in a URL, so that one server has one name. */
const Host = v.pipe(
  v.string(),
  v.trim(),
  v.regex(/^([\p{L}\p{N}._-]+|\[[\da-f:.]+\])$/iu, NOT_A_HOST),
  v.check((host) => URL.canParse(`http://${host}`), NOT_A_HOST),
  v.transform((host) => new URL(`http://${host}`).hostname),
);

export const SUBMISSION_PORT = 587;

/** The SMTP account that questions are sent from. */
export const MailAccount = v.object({
  host: Host,
  port: v.optional(
    v.pipe(
      v.number(NOT_A_PORT),
      v.integer(NOT_A_PORT),
      v.minValue(1, NOT_A_PORT),
      v.maxValue(65_535, NOT_A_PORT),
    ),
    SUBMISSION_PORT,
  ),
  from: Address,
  user: v.optional(v.pipe(v.string(), v.trim(), v.regex(/^\P{Cc}+$/u, "it must be one line"))),
  password: v.optional(v.pipe(v.string("it must be text"), v.regex(/^\P{Cc}+$/u, "it must be one line"))),
});
export type MailAccount = v.InferOutput<typeof MailAccount>;

export type ShownAccount = Omit<MailAccount, "password">;
