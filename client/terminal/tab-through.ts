import { listen } from "../ui/listen.ts";

/** Someone who tabs into a terminal can tab on. From the first other key, Tab is the program's. */
export function passTabThroughTerminals() {
  let isPassing = false;
  listen("keydown", (event) => {
    if (event.key === "Shift") return;
    const isInTerminal = event.target instanceof Element && event.target.matches(".xterm-helper-textarea");
    isPassing = event.key === "Tab" && (isPassing || !isInTerminal);
    if (isPassing && isInTerminal) event.stopPropagation();
  });
  listen("pointerdown", () => {
    isPassing = false;
  });
}
