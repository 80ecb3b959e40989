import type { ShownAccount } from "../../../shared/mail.ts";
import type { IntakeRequest } from "../../../shared/request/request.ts";
import type { MessageOffer, RequestMessage } from "../../../shared/request/request-question.ts";
import { brief, fields, table } from "../format.ts";

export const mailText = ({ from, to, subject, text }: Omit<MessageOffer, "code">) =>
  `${fields({ "From:": from, "To:": to, "Subject:": subject })}\n\n${text}`;

export function offerDetails(offer: MessageOffer) {
  const lack = offer.from
    ? 'name the recipient with "--to ADDRESS"'
    : 'set up a server with "muster intake mail set"';
  return [
    mailText(offer),
    "",
    "Nothing has been sent.",
    offer.from && offer.to
      ? `To send this mail, repeat the command with --send ${offer.code}`
      : `To send it as a mail, first ${lack}.`,
    `To send it yourself, repeat the command with --copy ${offer.code}`,
  ].join("\n");
}

const NEXT: Partial<Record<RequestMessage["state"], string>> = {
  failed: 'Go on with "muster intake message resend" or "withdraw".',
  unknown: 'Go on with "muster intake message arrived", "resend" or "withdraw".',
};

export function messageLine({ id, state, to, failure }: RequestMessage) {
  const trouble = NEXT[state] ? `\n${failure?.message}\n${NEXT[state]}` : "";
  return `Message ${brief(id)}${to ? ` to ${to}` : ""}: ${state}.${trouble}`;
}

export function questionList({ questions, messages }: IntakeRequest) {
  const rows = questions.map(({ id, state, writer, text }) => [brief(id), state, writer, text]);
  const list = table(
    ["ID", "STATE", "BY", "QUESTION"],
    rows,
    'No questions. Write one with "muster intake question add".',
  );
  return [list, messages.map(messageLine).join("\n")].filter(Boolean).join("\n\n");
}

export const accountDetails = (account: ShownAccount | null) =>
  account ? fields(account) : 'No mail server. Add one with "muster intake mail set HOST --from ADDRESS".';
