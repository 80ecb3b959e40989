import type { Size, Theme } from "../../../shared/terminal.ts";

export type Viewer = { id: string; size: Size; hasKeyboard: boolean; onChange(): void };

/** The visible views of each terminal, on every page. The first sets the terminal's size. */
export class Audience {
  /** That of the page that last showed a terminal. A program asks at its start, often before it has a view. */
  theme: Theme = "dark";
  readonly #viewers = new Map<string, Viewer[]>();

  of(id: string) {
    return this.#viewers.get(id) ?? [];
  }

  sizeOf(id: string) {
    return this.of(id)[0]?.size;
  }

  join(viewer: Viewer) {
    this.#viewers.set(viewer.id, [...this.of(viewer.id), viewer]);
  }

  putFirst(viewer: Viewer) {
    this.#viewers.set(viewer.id, [viewer, ...this.#others(viewer)]);
  }

  leave(viewer: Viewer) {
    const others = this.#others(viewer);
    if (others.length) this.#viewers.set(viewer.id, others);
    else this.#viewers.delete(viewer.id);
  }

  #others(viewer: Viewer) {
    return this.of(viewer.id).filter((other) => other !== viewer);
  }
}
