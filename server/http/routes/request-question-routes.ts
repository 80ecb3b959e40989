import { Hono } from "hono";
import { MailAccount } from "../../../shared/mail.ts";
import {
  MessageApproval,
  MessageRuling,
  NewQuestion,
  QuestionChange,
  Recipient,
} from "../../../shared/request/request-question.ts";
import { Arrival } from "../../../shared/request/request-source.ts";
import { forgetAccount, saveAccount, shownAccount } from "../../intake/ask/account.ts";
import { addAnswer } from "../../intake/ask/answer.ts";
import { addQuestion, changeQuestion } from "../../intake/ask/edit.ts";
import { approveMessage, offerMessage, ruleOnMessage } from "../../intake/ask/messages.ts";
import type { Acting } from "../acting.ts";
import { body, query } from "../requests.ts";
import { shownRequest } from "./shown-request.ts";

export const requestQuestionRoutes = new Hono<Acting>()
  .get("/mail", (c) => c.json({ account: shownAccount(c.var.project.home) }))
  .put("/mail", body(MailAccount), async (c) =>
    c.json({ account: await saveAccount(c.var.project.home, c.req.valid("json")) }),
  )
  .delete("/mail", (c) => {
    forgetAccount(c.var.project.home);
    return c.json({ account: null });
  })
  .post("/:id/questions", body(NewQuestion), async (c) => {
    const { id } = c.req.param();
    await c.var.project.store.write(c.var.person, (writer) =>
      addQuestion(writer, id, c.req.valid("json").text),
    );
    return c.json(shownRequest(c.var, id));
  })
  .patch("/:id/questions/:question", body(QuestionChange), async (c) => {
    const { id, question } = c.req.param();
    await c.var.project.store.write(c.var.person, (writer) =>
      changeQuestion(writer, id, question, c.req.valid("json")),
    );
    return c.json(shownRequest(c.var, id));
  })
  .get("/:id/message", query(Recipient), (c) =>
    c.json(offerMessage(c.var.project, c.req.param("id"), c.req.valid("query").to)),
  )
  .post("/:id/messages", body(MessageApproval), async (c) => {
    const { id } = c.req.param();
    const message = await approveMessage(c.var.project, c.var.person, id, c.req.valid("json"));
    return c.json({ ...shownRequest(c.var, id), message });
  })
  .post("/:id/messages/:message", body(MessageRuling), async (c) => {
    const { id, message } = c.req.param();
    await ruleOnMessage(c.var.project, c.var.person, id, message, c.req.valid("json"));
    return c.json(shownRequest(c.var, id));
  })
  .post("/:id/answers", body(Arrival), async (c) => {
    const { id } = c.req.param();
    const { isRepeat } = await addAnswer(c.var.project, c.var.person, id, c.req.valid("json"));
    return c.json({ ...shownRequest(c.var, id), isRepeat });
  });
