import { expect, test } from "vitest";
import { MUSTER } from "../../../shared/history.ts";
import { requestMessages, requests } from "../../store/tables/project-tables.ts";
import { scratchPlace } from "../../store/test-store.ts";
import { getRequest, listRequests } from "../view.ts";
import { readArrival } from "./read.ts";
import { MAX_ANSWERS_UNATTENDED, receive } from "./receive.ts";

test("a reply joins its request once, unless a program or an agent sent it", async () => {
  const { store } = await scratchPlace();
  const send = async (text, channel = "webhook") =>
    receive(store, MUSTER, await readArrival({ text }), { channel, driver: "here", provider: "model" });
  const reply = (body, header = "") =>
    `From: desk@example.com\n${header}In-Reply-To: <question@example.com>\n\n${body}`;
  const shown = (id) => store.read((db) => getRequest(db, id));
  const { id } = await send("The export stops.");
  await store.write(MUSTER, ({ db }) => {
    const sent = {
      id: "message",
      request: id,
      driver: "here",
      state: "sent",
      code: "",
      isHandedOver: true,
      attempt: 1,
      at: 0,
    };
    const mail = { subject: "Export", text: "Which?", messageId: "<question@example.com>", references: [] };
    db.insert(requestMessages)
      .values({ ...sent, ...mail })
      .run();
  });

  const away = await send(reply("Back on Monday.", "Auto-Submitted: auto-replied\n"));
  expect(shown(away.id)).toMatchObject({ provider: null, title: "Back on Monday." });
  expect((await send(reply("Approved.", "Subject: Re\n"), "agent")).id).not.toBe(id);
  expect(shown(id).parts).toHaveLength(1);

  for (let at = 0; at < MAX_ANSWERS_UNATTENDED; at++)
    expect(await send(reply(`Answer ${at}`))).toEqual({ id, isRepeat: false });
  await expect(send(reply("More"))).rejects.toThrow("which is the limit");
  expect(await send(reply("More"), "app")).toEqual({ id, isRepeat: false });

  await store.write(MUSTER, ({ db }) =>
    db
      .update(requests)
      .set({ state: "completed", created: { name: "a ticket" } })
      .run(),
  );
  expect(await send(reply("More", "Received: from relay\n"))).toEqual({ id, isRepeat: true });
  expect(store.read(listRequests)).toHaveLength(3);
});
