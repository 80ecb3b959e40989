import { onCleanup } from "solid-js";

export type Point = { x: number; y: number };

/** One drag, from the moment that it is known to be one. */
type Dragging = {
  /** Once a frame, since scrolling moves things under a pointer that rests. */
  over(point: Point, element: Element | null): void;
  drop(): void;
  end(): void;
};

const MOUSE_SLOP_PX = 4;
const TOUCH_SLOP_PX = 10;
// A finger that moves sooner is scrolling.
const HOLD_MS = 250;
const EDGE_PX = 48;
const FASTEST_PX = 24;

function scrollAtEdges(from: Element | null, { x, y }: Point) {
  const pull = (toStart: number, toEnd: number) =>
    ((Math.max(0, EDGE_PX - toEnd) - Math.max(0, EDGE_PX - toStart)) / EDGE_PX) * FASTEST_PX;
  const upright = from?.closest("[data-scrolls~=y]");
  const sideways = from?.closest("[data-scrolls~=x]");
  const [tall, wide] = [upright?.getBoundingClientRect(), sideways?.getBoundingClientRect()];
  const top = tall ? pull(y - tall.top, tall.bottom - y) : 0;
  const left = wide ? pull(x - wide.left, wide.right - x) : 0;
  if (top) upright?.scrollBy({ top });
  if (left) sideways?.scrollBy({ left });
}

/** Only the title, beside the pointer, so that it never hides where the thing would land. */
export function createGhost(title: string, count = 1) {
  const ghost = Object.assign(document.createElement("div"), {
    className: "card ghost clip",
    ariaHidden: "true",
  });
  ghost.append(title);
  if (count > 1) ghost.dataset.count = String(count);
  document.body.append(ghost);
  return {
    moveTo({ x, y }: Point) {
      ghost.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
    },
    remove: () => ghost.remove(),
  };
}

const prevent = (event: Event) => event.preventDefault();

/**
 * Dragging by mouse, pen and finger of what matches `selector` inside `area`. The browser's own drag and drop
 * ignores a finger on most desktops. Elements with `data-scrolls="x y"` scroll when the pointer nears an edge.
 */
export function bindPointerDrag(
  area: HTMLElement,
  selector: string,
  begin: (source: HTMLElement) => Dragging,
) {
  let gesture: AbortController | undefined;
  let dragging: Dragging | undefined;
  const holdStill = (event: Event) => dragging && event.preventDefault();

  function follow(down: PointerEvent, source: HTMLElement) {
    gesture = new AbortController();
    const { signal } = gesture;
    const options = { signal, capture: true, passive: false };
    const isTouch = down.pointerType === "touch";
    const origin = { x: down.clientX, y: down.clientY };
    let point = origin;
    let frame = 0;
    const hold = isTouch ? setTimeout(start, HOLD_MS) : undefined;

    const under = () => document.elementFromPoint(point.x, point.y);
    function everyFrame() {
      const element = under();
      scrollAtEdges(element, point);
      dragging?.over(point, element);
      frame = requestAnimationFrame(everyFrame);
    }
    function start() {
      dragging = begin(source);
      everyFrame();
    }
    function move(event: PointerEvent) {
      if (event.pointerId !== down.pointerId) return;
      point = { x: event.clientX, y: event.clientY };
      const distance = Math.hypot(point.x - origin.x, point.y - origin.y);
      if (dragging || distance < (isTouch ? TOUCH_SLOP_PX : MOUSE_SLOP_PX)) return;
      if (isTouch) gesture?.abort();
      else start();
    }
    function release(event: PointerEvent) {
      if (event.pointerId !== down.pointerId) return;
      if (dragging) {
        dragging.over(point, under());
        dragging.drop();
        // The click that follows is no wish to open what was dragged.
        addEventListener("click", prevent, { capture: true, signal: AbortSignal.timeout(0) });
      }
      gesture?.abort();
    }
    function cancelOnEscape(event: KeyboardEvent) {
      if (event.key === "Escape") gesture?.abort();
    }

    signal.onabort = () => {
      clearTimeout(hold);
      cancelAnimationFrame(frame);
      dragging?.end();
      dragging = undefined;
    };
    addEventListener("pointermove", move, options);
    addEventListener("pointerup", release, options);
    addEventListener("pointercancel", () => gesture?.abort(), options);
    addEventListener("keydown", cancelOnEscape, options);
    if (isTouch) addEventListener("contextmenu", prevent, options);
    // A touch stays with its first element, also after a virtual list has removed that from the page.
    down.target?.addEventListener("touchmove", holdStill, options);
  }

  area.addEventListener("pointerdown", (event) => {
    const source = event.target instanceof Element && event.target.closest<HTMLElement>(selector);
    if (!event.isPrimary || event.button !== 0) return;
    gesture?.abort();
    if (source) follow(event, source);
  });
  // Only a listener that was there before the touch began can keep it from scrolling.
  area.addEventListener("touchmove", holdStill, { passive: false });
  area.addEventListener("dragstart", prevent);
  onCleanup(() => gesture?.abort());
}
