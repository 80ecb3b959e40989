import { MusterError } from "../../shared/error.ts";
import {
  type Answers,
  type Frame,
  type HostMessage,
  isWritten,
  type PageMessage,
} from "../../shared/terminal.ts";

const RETRY_MS = { first: 100, max: 2000 };
// Keys typed across a blip still arrive. Older ones would land on a screen that their author never saw.
const INPUT_KEPT_MS = 3000;

type Message<Type> = Extract<PageMessage, { type: Type }>;
type Showing = Pick<Message<"show">, "size" | "focused" | "hasKeyboard" | "theme">;
export type InputKind = Message<"input">["kind"];
type Listener = {
  onFrame(frame: Frame): void;
  onRefused(reason: string): void;
  onOnline(online: boolean): void;
};

export type TerminalLink = ReturnType<typeof createTerminalLink>;
export type FrozenHistory = Awaited<ReturnType<TerminalLink["freeze"]>>;

const offline = () => new MusterError("unavailable", "Muster cannot be reached. Try again once it is back.");

/** The page's one connection to every terminal. It connects again by itself, and its views carry on. */
export function createTerminalLink(open: () => WebSocket, mayRetry: () => boolean) {
  const views = new Map<number, Listener & { showing: Message<"show"> | null }>();
  const requests = new Map<number, { resolve(answer: unknown): void; reject(error: Error): void }>();
  let unsent: { message: Message<"input">; at: number }[] = [];
  let undrawn: number[] = [];
  let numbers = 0;
  let retryMs = RETRY_MS.first;
  let retry: number | undefined;
  let socket = connect();

  function send(message: PageMessage) {
    const isOpen = socket.readyState === WebSocket.OPEN;
    if (isOpen) socket.send(JSON.stringify(message));
    return isOpen;
  }

  function connect() {
    const next = open();
    next.onmessage = ({ data }) => receive(JSON.parse(data));
    next.onopen = () => {
      for (const { showing } of views.values()) if (showing) send(showing);
      for (const { message, at } of unsent) {
        if (performance.now() - at < INPUT_KEPT_MS) send(message);
        else views.get(message.view)?.onRefused("What you typed while Muster was away was not sent.");
      }
      unsent = [];
    };
    next.onclose = () => {
      disconnected();
      retry = window.setTimeout(() => {
        if (mayRetry()) socket = connect();
      }, retryMs);
      retryMs = Math.min(retryMs * 2, RETRY_MS.max);
    };
    return next;
  }

  function disconnected() {
    for (const view of views.values()) view.onOnline(false);
    for (const request of requests.values()) request.reject(offline());
    requests.clear();
  }

  function receive(message: HostMessage) {
    retryMs = RETRY_MS.first;
    if (message.type === "frame") return draw(message.view, message.frame);
    if (message.type === "refused") return views.get(message.view)?.onRefused(message.reason);
    const request = requests.get(message.request);
    requests.delete(message.request);
    if (message.type === "answer") request?.resolve(message.answer);
    else request?.reject(new MusterError("unavailable", message.reason));
  }

  function draw(number: number, frame: Frame) {
    if (undrawn.push(number) === 1) {
      requestAnimationFrame(() => {
        const drawn = undrawn;
        undrawn = [];
        // After the paint, so that a key pressed during it reaches the host first and its echo waits for no more.
        setTimeout(() => {
          for (const view of drawn) send({ type: "drawn", view });
        });
      });
    }
    views.get(number)?.onOnline(true);
    views.get(number)?.onFrame(frame);
  }

  function ask<Type extends keyof Answers>(message: Message<keyof Answers> & { type: Type }) {
    return new Promise<Answers[Type]>((resolve, reject) => {
      if (send(message)) requests.set(message.request, { resolve, reject });
      else reject(offline());
    });
  }

  return {
    /** A view gets frames only while it is shown. */
    view(id: string, listener: Listener) {
      const view = ++numbers;
      const state = { ...listener, showing: null as Message<"show"> | null };
      views.set(view, state);
      function show(showing: Showing | null) {
        state.showing = showing && { type: "show", view, id, ...showing };
        send(state.showing ?? { type: "hide", view });
      }
      return {
        show,
        input(data: string, kind: InputKind) {
          const message = { type: "input", view, id, data, kind } as const;
          if (!send(message) && isWritten(kind)) unsent.push({ message, at: performance.now() });
        },
        close() {
          show(null);
          views.delete(view);
        },
      };
    },

    /** A terminal's history as it is now, until it is released. */
    async freeze(id: string) {
      const history = ++numbers;
      return {
        ...(await ask({ type: "freeze", request: ++numbers, history, id })),
        read: (from: number, count: number) =>
          ask({ type: "read", request: ++numbers, history, from, count }),
        search: (query: string) => ask({ type: "search", request: ++numbers, history, query }),
        release: () => void send({ type: "release", history }),
      };
    },

    close() {
      clearTimeout(retry);
      socket.onclose = null;
      socket.close();
      disconnected();
    },
  };
}
