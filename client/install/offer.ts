import { createSignal } from "solid-js";

declare global {
  interface WindowEventMap {
    beforeinstallprompt: Event & { prompt(): Promise<unknown> };
  }
}

const [offer, setOffer] = createSignal<WindowEventMap["beforeinstallprompt"]>();
addEventListener("beforeinstallprompt", (event) => setOffer(event));
addEventListener("appinstalled", () => setOffer(undefined));

/** Only Chromium's family lets a page offer this, and only while the app is not installed. */
export const canInstall = () => offer() !== undefined;

/** An offer can be taken once. The browser makes another if the user declines. */
export function install() {
  void offer()?.prompt();
  setOffer(undefined);
}

export const isInstalled = () => matchMedia("(display-mode: standalone)").matches;
