import { COLOURS, type Theme } from "../../../shared/terminal.ts";
import type { Xterm } from "./xterm.ts";

const SPECIAL = ["foreground", "background", "cursor"] as const;
const FIRST_SPECIAL_OSC = 10;

/** One of the 256 colours: the theme's sixteen, a 6×6×6 cube, then greys. */
function indexedColour(index: number, theme: Theme) {
  const cube = (step: number) => {
    const level = Math.floor((index - 16) / step) % 6;
    return level && 55 + level * 40;
  };
  const channels = [36, 6, 1].map((step) => (index < 232 ? cube(step) : 8 + (index - 232) * 10));
  return (
    [...COLOURS[theme].normal, ...COLOURS[theme].bright][index] ?? `#${Buffer.from(channels).toString("hex")}`
  );
}

const asX11 = (colour: string) => colour.replace(/#(..)(..)(..)/, "rgb:$1$1/$2$2/$3$3");

/** Answers what a program asks of its terminal, in the order asked. Titles and the clipboard are never reported. */
export function answerQueries(
  xterm: Xterm,
  theme: () => Theme,
  reply: (data: string) => void,
  onReport: (text: string) => void,
) {
  const replyOsc = (text: string) => reply(`\x1b]${text}\x1b\\`);
  function onOsc(code: number, handle: (data: string) => void) {
    xterm.parser.registerOscHandler(code, (data) => {
      handle(data);
      return true;
    });
  }

  // xterm itself answers for device attributes, the cursor and modes.
  xterm.onData(reply);
  xterm.parser.registerCsiHandler({ prefix: ">", final: "q" }, () => {
    reply("\x1bP>|Muster\x1b\\");
    return true;
  });
  onOsc(4, (data) => {
    for (const [, index] of data.matchAll(/(?<=^|;)(\d{1,3});\?/g)) {
      if (Number(index) < 256) replyOsc(`4;${index};${asX11(indexedColour(Number(index), theme()))}`);
    }
  });
  for (const first of SPECIAL.keys()) {
    // Each further parameter is about the next colour.
    onOsc(FIRST_SPECIAL_OSC + first, (data) => {
      for (const [offset, parameter] of data.split(";").entries()) {
        const name = SPECIAL[first + offset];
        const colour = name && COLOURS[theme()][name];
        if (colour && parameter === "?") replyOsc(`${FIRST_SPECIAL_OSC + first + offset};${asX11(colour)}`);
      }
    });
  }
  onOsc(7501, (data) => (data === "?" ? replyOsc("7501;?") : onReport(data)));
}
