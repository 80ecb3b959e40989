import * as v from "valibot";
import { MusterError } from "../error.ts";
import { Title } from "../text.ts";

export const CHANNEL_NAMES = {
  app: "the app",
  cli: "the command line",
  webhook: "the webhook",
  agent: "an agent",
};
export type Channel = keyof typeof CHANNEL_NAMES;

/** `from`, `subject` and `messageId` are a mail's. `address` is where a question would go. */
export type Origin = {
  channel: Channel;
  from?: string;
  address?: string;
  subject?: string;
  messageId?: string;
  /** The ticket on which the agent was working. */
  ticket?: string;
};

/** Offsets into a part's `text`, in UTF-16 units. */
export type Span = { start: number; end: number };

/** The request as it arrived, or an answer that joined it. `quoted` are the earlier mails that it repeats. */
export type SourcePart = {
  id: string;
  kind: "request" | "answer";
  name: string | null;
  text: string;
  quoted: Span[];
  attachments: string[];
  at: number;
};

/** Typed text, or the bytes of a file. `from` and `subject` are for a message that has no headers of its own. */
export const Arrival = v.object({
  text: v.optional(v.string()),
  base64: v.optional(v.string()),
  name: v.optional(Title),
  from: v.optional(Title),
  subject: v.optional(Title),
});
export type Arrival = v.InferOutput<typeof Arrival>;

export const tooLarge = (what: string) =>
  new MusterError("invalid", `${what} is over the limit of 1 MB. Shorten it, or leave out its attachments.`);

/** Without `provider`, the user's chosen one drafts it. With null, a person does. */
export const NewRequest = v.object({ ...Arrival.entries, provider: v.nullish(Title) });
export type NewRequest = v.InferOutput<typeof NewRequest>;

export const WEBHOOK_PATH = "/api/webhook";

export const webhookExample = (url: string, token: string) =>
  `curl ${url} -H "Authorization: Bearer ${token}" -H "Content-Type: text/plain" --data-binary @request.txt`;

/** `since` is when its token was made, and null while it is off. */
export type Webhook = { since: number | null };

export type IntakeSettings = { provider: string | null; webhook: Webhook };
