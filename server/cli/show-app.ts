import { answerOf } from "../../shared/answer.ts";
import type { Call } from "./call.ts";
import { controlOf } from "./lifecycle/server-process.ts";

/** `facts` go beside the link in JSON, and `news` before it in text. */
type Showing = { project?: string; opens: boolean; news: string; facts?: object };

/** Prints a link that pairs a browser, and opens one. */
export async function showApp(call: Call, { project, opens, news, facts }: Showing) {
  const newLink = () => answerOf(controlOf(call.home).api.links.$post({ json: { project } }));
  call.print(
    { ...(await newLink()), ...facts },
    ({ url }) => `${news} This link pairs one browser, within ten minutes:\n\n  ${url}\n`,
  );
  if (!opens) return;
  // A link of its own, so that the printed one still works. With no browser to open, that one is the way in.
  const { default: open } = await import("open");
  await open((await newLink()).url).catch(() => {});
}
