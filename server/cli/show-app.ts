import { answerOf } from "../../shared/answer.ts";
import type { Call } from "./call.ts";
import { controlOf, endServer, ensureServer, serverStatus } from "./lifecycle/server-process.ts";

export async function restart(home: string) {
  const running = await serverStatus(home);
  if (running) await endServer(home, false);
  await ensureServer(home, running?.port);
}

/** After an update, a server of the old build would serve a page of the new. So that one is replaced first. */
export async function currentControl(home: string) {
  const { build, isPageReplaced } = await ensureServer(home);
  if (build !== import.meta.env.BUILD || isPageReplaced) await restart(home);
  return controlOf(home);
}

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
