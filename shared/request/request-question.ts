import * as v from "valibot";
import { Address } from "../mail.ts";
import { Text, Title, withoutControls } from "../text.ts";
import type { Failure } from "./request-work.ts";

/** `unknown`: the mail may have gone out. `withdrawn`: a person took it back, so its questions are open again. */
export type MessageState = "sending" | "sent" | "copied" | "failed" | "unknown" | "withdrawn";

/** A question that is in a message has that message's state until it is answered. */
export type QuestionState = "proposed" | "rejected" | Exclude<MessageState, "withdrawn"> | "answered";

export type RequestQuestion = {
  id: string;
  text: string;
  state: QuestionState;
  writer: "model" | "person";
  message: string | null;
  at: number;
};

/** Questions as one mail. A copied one has no `from`, and perhaps no `to`. */
export type RequestMessage = {
  id: string;
  state: MessageState;
  from: string | null;
  to: string | null;
  subject: string;
  text: string;
  messageId: string;
  /** Rises with each sending. A retry names the one that the person saw end. */
  attempt: number;
  failure: Failure | null;
  at: number;
};

/** The message that the open questions would make. `code` stands for exactly this one. */
export type MessageOffer = Pick<RequestMessage, "from" | "to" | "subject" | "text"> & { code: string };

export const isOpen = ({ state }: { state: string }) => state === "proposed";

/** The requester has it, or may have. */
export const isOut = ({ state }: { state: string }) => ["sent", "copied", "unknown"].includes(state);

const Words = v.pipe(Text, v.transform(withoutControls), v.trim(), v.nonEmpty("it is empty"));

export const NewQuestion = v.strictObject({ text: Words });

/** `base` is the text that the person saw. */
export const QuestionChange = v.strictObject({
  text: v.optional(Words),
  base: v.optional(v.string()),
  state: v.optional(v.picklist(["proposed", "rejected"])),
});
export type QuestionChange = v.InferOutput<typeof QuestionChange>;

export const Recipient = v.object({ to: v.optional(Address) });

/** `code` and `to` name the offer. `edits` are what the person typed over it. */
export const MessageApproval = v.strictObject({
  ...Recipient.entries,
  code: v.string(),
  by: v.picklist(["mail", "copy"]),
  edits: v.optional(
    v.partial(
      v.strictObject({
        to: v.nullable(Address),
        subject: v.pipe(Title, v.regex(/^\P{Cc}*$/u, "it must be one line")),
        text: Words,
      }),
    ),
  ),
});
export type MessageApproval = v.InferOutput<typeof MessageApproval>;

/** What a person says of a message that did not simply go out. */
export const MessageRuling = v.strictObject({
  ruling: v.picklist(["resend", "arrived", "withdraw"]),
  attempt: v.pipe(v.number(), v.integer()),
});
export type MessageRuling = v.InferOutput<typeof MessageRuling>;
