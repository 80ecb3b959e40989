import * as v from "valibot";
import type { Failure } from "./request-work.ts";

/** `unknown`: the mail may have gone out. `discarded`: a person gave it up after that, or after a failure. */
export type MessageState = "sending" | "sent" | "copied" | "failed" | "unknown" | "discarded";

/** A question that is in a message has that message's state until it is answered. */
export type QuestionState = "proposed" | "rejected" | Exclude<MessageState, "discarded"> | "answered";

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

export const QuestionText = v.pipe(v.string(), v.trim(), v.nonEmpty("it is empty"));
