export type QuestionState = "proposed" | "rejected" | "sending" | "sent" | "copied" | "failed" | "answered";

export type RequestQuestion = {
  id: string;
  text: string;
  state: QuestionState;
  writer: "model" | "person";
  at: number;
};
