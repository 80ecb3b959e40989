import * as v from "valibot";
import { MusterError, messageOf } from "../../../shared/error.ts";
import { MAX_LIVE_AGENTS } from "../../../shared/limits.ts";
import { type Answers, type HostMessage, isWritten, PageMessage } from "../../../shared/terminal.ts";
import type { Wire } from "../wire.ts";
import type { Audience, Viewer } from "./audience.ts";
import type { Screen } from "./emulator.ts";
import { frameBetween } from "./frames.ts";
import type { History } from "./history.ts";
import { type Paced, Pacer } from "./pacer.ts";
import type { Terminals } from "./terminals.ts";

// Of views, and of histories. No page that works reaches it.
const MAX_OPEN = 2 * MAX_LIVE_AGENTS;
const PageLine = v.pipe(v.string(), v.parseJson(), PageMessage);

type View = Viewer & Paced;
type Message<Type> = Extract<PageMessage, { type: Type }>;

/** Serves one browser page: its visible views, what is typed in them, and the histories that it has open. */
export function servePage(wire: Wire, terminals: Terminals, audience: Audience) {
  const views = new Map<number, View>();
  const histories = new Map<number, History>();
  const pacer = new Pacer();
  const send = (message: HostMessage) => wire.send(JSON.stringify(message));

  function applySize(id: string) {
    const size = audience.sizeOf(id);
    if (size) terminals.live(id)?.resize(size);
  }

  /** The program has the focus while any view, on any page, has the keyboard. */
  function setKeyboard(view: View, hasKeyboard: boolean) {
    const isAlone = !audience.of(view.id).some((other) => other !== view && other.hasKeyboard);
    if (isAlone && hasKeyboard !== view.hasKeyboard) terminals.live(view.id)?.reportFocus(hasKeyboard);
    view.hasKeyboard = hasKeyboard;
  }

  function open({ view: number, id, size, focused }: Message<"show">) {
    let shown: Screen | undefined;
    const view: View = {
      id,
      size,
      focused,
      hasKeyboard: false,
      onChange: () => pacer.changed(view),
      isDrawing: () => terminals.live(id)?.isDrawing ?? false,
      sendFrame() {
        const screen = terminals.screen(id, view.size);
        const frame = frameBetween(shown, screen);
        shown = screen;
        if (frame) send({ type: "frame", view: number, frame });
        return frame;
      },
    };
    views.set(number, view);
    audience.join(view);
    pacer.add(view);
    return view;
  }

  function show(message: Message<"show">) {
    const view = views.get(message.view) ?? open(message);
    audience.theme = message.theme ?? audience.theme;
    view.size = message.size;
    view.focused = message.focused;
    setKeyboard(view, message.hasKeyboard ?? false);
    applySize(view.id);
    view.onChange();
    pacer.wake();
  }

  function hide(number: number) {
    const view = views.get(number);
    if (!view) return;
    views.delete(number);
    setKeyboard(view, false);
    pacer.remove(view);
    audience.leave(view);
    applySize(view.id);
  }

  async function type({ view: number, id, data, kind }: Message<"input">) {
    const view = views.get(number);
    try {
      const terminal = terminals.running(id);
      if (view) pacer.touched(view);
      if (view && isWritten(kind)) {
        audience.putFirst(view);
        applySize(id);
        pacer.typed(view);
      }
      if (kind === "typed") await terminal.input.write(Buffer.from(data));
      else if (kind === "paste") await terminal.input.paste(data, terminal);
      else await terminal.reportMouse(Buffer.from(data, kind === "mouse" ? "utf8" : "latin1"));
    } catch (error) {
      if (isWritten(kind)) send({ type: "refused", view: number, reason: messageOf(error) });
    }
  }

  function historyOf(number: number) {
    const history = histories.get(number);
    if (!history) throw new MusterError("not-found", "The connection was lost. Open the history again.");
    return history;
  }

  async function answer(message: Message<keyof Answers>): Promise<Answers[keyof Answers]> {
    switch (message.type) {
      case "freeze": {
        const history = terminals.history(message.id);
        histories.set(message.history, history);
        return { first: history.first, end: history.end };
      }
      case "read":
        return historyOf(message.history).read(message.from, message.count);
      case "search":
        return historyOf(message.history).search(message.query);
    }
  }

  function handle(message: PageMessage) {
    switch (message.type) {
      case "show":
        return show(message);
      case "hide":
        return hide(message.view);
      case "drawn": {
        const view = views.get(message.view);
        return view && pacer.drawn(view);
      }
      case "input":
        return type(message);
      case "release":
        return histories.delete(message.history);
      default:
        return answer(message).then(
          (answer) => send({ type: "answer", request: message.request, answer }),
          (error) => send({ type: "failed", request: message.request, reason: messageOf(error) }),
        );
    }
  }

  wire.onLine = (line) => {
    const parsed = v.safeParse(PageLine, line);
    if (!parsed.success || Math.max(views.size, histories.size) > MAX_OPEN) wire.socket.destroy();
    else void handle(parsed.output);
  };
  wire.socket.on("close", () => {
    for (const number of views.keys()) hide(number);
  });
}
