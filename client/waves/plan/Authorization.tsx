import { createSignal, Show } from "solid-js";
import { GRANT_EFFECTS, grantOf, STANDARD_AUTHORIZATIONS } from "../../../shared/wave/wave-grant.ts";
import type { PlanRow } from "../../../shared/wave/wave-plan.ts";
import { Select, TextArea } from "../../ui/Field.tsx";
import { useEditor } from "./editor.ts";
import { withGoal } from "./edits.ts";

const PHRASES = Object.values(STANDARD_AUTHORIZATIONS);
const OWN = "own";

/** A person's words for what may be done with a row's work, and what Muster reads in them. */
export function Authorization(props: {
  row: PlanRow;
  onChange(words: string | undefined, field?: string): void;
}) {
  let area: HTMLTextAreaElement | undefined;
  const editor = useEditor();
  const [wantsOwn, setWantsOwn] = createSignal(false);
  const words = () => props.row.goal.authorization;
  const isOwn = () => wantsOwn() || Boolean(words() && !PHRASES.includes(words() ?? ""));
  const grant = () => grantOf(words()?.trim());
  const differs = (row: PlanRow) => !editor.lockOf(row) && row.goal.authorization !== words();

  function pick(id: string) {
    setWantsOwn(id === OWN);
    if (id === OWN) area?.focus();
    else props.onChange(id || undefined);
  }
  const setForAll = () =>
    editor.set({
      rows: editor.plan().rows.map((row) => (differs(row) ? withGoal(row, { authorization: words() }) : row)),
    });

  return (
    <div class="field">
      <Select
        label="Authorization"
        options={[
          { id: "", label: "None" },
          ...PHRASES.map((id) => ({ id, label: id })),
          { id: OWN, label: "In my own words…" },
        ]}
        value={isOwn() ? OWN : (words() ?? "")}
        onChange={pick}
      />
      <Show when={isOwn()}>
        <TextArea
          ref={(element) => {
            area = element;
          }}
          label="Your words, which the goal quotes"
          rows={1}
          value={words() ?? ""}
          onChange={(text) => {
            setWantsOwn(true);
            props.onChange(text || undefined, "authorization");
          }}
        />
      </Show>
      <small>
        {words() && grant() === "none" && "Muster reads no leave to commit in these words. "}
        {GRANT_EFFECTS[grant()]}{" "}
        <Show when={editor.plan().rows.some(differs)}>
          <button type="button" class="link" onClick={setForAll}>
            Set for all rows
          </button>
        </Show>
      </small>
    </div>
  );
}
