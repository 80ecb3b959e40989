import { type JSX, onMount } from "solid-js";

/** A text exactly as it is. */
export function Listing(props: { label: string; text: JSX.Element; fromEnd?: boolean }) {
  let listing!: HTMLPreElement;
  onMount(
    () => props.fromEnd && requestAnimationFrame(() => listing.scrollTo({ top: listing.scrollHeight })),
  );
  return (
    // biome-ignore lint/a11y: what scrolls must be within the keyboard's reach.
    <pre ref={listing} class="listing" role="group" aria-label={props.label} tabindex="0">
      {props.text}
    </pre>
  );
}
