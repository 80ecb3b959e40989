import { type JSX, Show } from "solid-js";
import { Problem } from "../ui/action.tsx";
import type { createEdit } from "./edit.ts";

type Props = {
  of: Omit<ReturnType<typeof createEdit>, "value" | "change">;
  label: string;
  /** It stands in a form of its own, so Enter in a field saves too. */
  submits?: boolean;
  /** More buttons. */
  children?: JSX.Element;
};

export function SaveBar(props: Props) {
  function save(event: MouseEvent) {
    event.preventDefault();
    void props.of.save();
  }
  return (
    <>
      <Problem>{props.of.error()}</Problem>
      <div class="line wrap" data-unsaved={props.of.isEdited()}>
        <button type={props.submits ? "submit" : "button"} class="button" onClick={save}>
          {props.label}
        </button>
        {props.children}
        <Show when={props.of.isEdited()}>
          <button type="button" class="button quiet dim" onClick={() => props.of.discard()}>
            Discard
          </button>
        </Show>
        <output class="dim">{props.of.isSaved() && "Saved"}</output>
      </div>
    </>
  );
}
