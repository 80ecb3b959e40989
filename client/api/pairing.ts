import { createSignal } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { messageOf } from "../../shared/error.ts";
import { api } from "./client.ts";
import { trouble } from "./contact.ts";
import { setToken } from "./token.ts";

const [pairingError, setPairingError] = createSignal<string>();

export { pairingError };

// Each browser also names those that it is built on, so the order matters.
const BROWSERS = {
  Edg: "Edge",
  "OPR/": "Opera",
  SamsungBrowser: "Samsung Internet",
  Firefox: "Firefox",
  FxiOS: "Firefox",
  Chrome: "Chrome",
  CriOS: "Chrome",
  Safari: "Safari",
};
const SYSTEMS = {
  iPhone: "iPhone",
  iPad: "iPad",
  Android: "Android",
  CrOS: "ChromeOS",
  Mac: "macOS",
  Windows: "Windows",
  Linux: "Linux",
};
const firstIn = (names: Record<string, string>) =>
  Object.entries(names).find(([mark]) => navigator.userAgent.includes(mark))?.[1];

/** Exchanges the code in a link for this device's token. */
export async function pairWithLink(link: string) {
  const code = /#pair=([\w-]+)/.exec(link)?.[1];
  if (!code) return void setPairingError('That is not a link from "muster link".');
  const name = [firstIn(BROWSERS) ?? "Browser", firstIn(SYSTEMS)].filter(Boolean).join(" on ");
  try {
    setToken((await answerOf(api.pair.$post({ json: { code, name } }))).token);
    setPairingError(undefined);
  } catch (error) {
    setPairingError(messageOf(error));
  }
}

export async function pairFromAddress() {
  const { hash, pathname, search } = location;
  if (!hash.startsWith("#pair=")) return;
  await pairWithLink(hash);
  // A code that has reached no server is still good after the reload.
  if (!trouble() && location.hash === hash) history.replaceState(history.state, "", pathname + search);
}
