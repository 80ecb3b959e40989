import "./fold.css";
import ChevronRight from "lucide-solid/icons/chevron-right";
import type { JSX } from "solid-js";

/** Settings that few need. Closed, it says which of them are set. */
export const FoldedFields = (props: { title: string; set: unknown[]; children: JSX.Element }) => (
  <details class="fold">
    <summary class="line">
      <ChevronRight />
      {props.title}
      <span class="grow clip dim">
        {props.set.filter((word) => typeof word === "string" && word).join(", ")}
      </span>
    </summary>
    <div class="stack">{props.children}</div>
  </details>
);
