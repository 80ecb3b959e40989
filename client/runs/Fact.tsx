import type { JSX } from "solid-js";

/** A name at the left, and what it names. */
export const Fact = (props: { name: string; children: JSX.Element }) => (
  <section class="fact" aria-label={props.name}>
    <span class="dim" aria-hidden="true">
      {props.name}
    </span>
    <div class="stack">{props.children}</div>
  </section>
);
