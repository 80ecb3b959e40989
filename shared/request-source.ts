import * as v from "valibot";
import { Title } from "./text.ts";

export type Channel = "app" | "cli" | "webhook" | "agent";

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

/** Typed text, or the bytes of a file. */
export const Arrival = v.object({
  text: v.optional(v.string()),
  base64: v.optional(v.string()),
  name: v.optional(Title),
});
export type Arrival = v.InferOutput<typeof Arrival>;
