import X from "lucide-solid/icons/x";
import { Index } from "solid-js";
import { toggled } from "../../../shared/collections.ts";
import type { PlanDecision } from "../../../shared/wave/wave-plan.ts";
import { TextArea } from "../../ui/Field.tsx";
import { IconButton } from "../../ui/IconButton.tsx";
import { openPicker } from "../../ui/Picker.tsx";
import { useEditor } from "./editor.ts";

const describeRows = ({ rows }: PlanDecision) => (rows ? rows.join(", ") || "no row" : "all rows");

export function Decisions() {
  let root!: HTMLFieldSetElement;
  const editor = useEditor();
  const all = () => editor.settings().decisions ?? [];
  const change = (at: number, fields: Partial<PlanDecision>, field?: string) =>
    editor.set(
      { decisions: all().map((decision, index) => (index === at ? { ...decision, ...fields } : decision)) },
      field && `decision ${at} ${field}`,
    );

  function pickRows(at: number, anchor: Element) {
    const rows = all()[at]?.rows;
    const choices = editor.plan().rows.map(({ id, title }) => ({
      label: `${id} ${title}`,
      isChosen: rows?.includes(id),
      act: () => change(at, { rows: toggled(rows ?? [], id) }),
    }));
    const every = { label: "All rows", isChosen: !rows, act: () => change(at, { rows: undefined }) };
    openPicker({ title: "It holds for", anchor, choices: [every, ...choices] });
  }

  function add() {
    editor.set({ decisions: [...all(), { question: "", answer: "" }] });
    root.querySelector<HTMLElement>("article:last-of-type textarea")?.focus();
  }

  return (
    <fieldset ref={root} class="stack panel-body" disabled={editor.isClosed()}>
      <p class="dim">A decision goes into the goal of its rows, and their reviewers judge by it.</p>
      <Index each={all()}>
        {(decision, at) => (
          <article class="card stack" aria-label={`Decision ${at + 1}`}>
            <TextArea
              label="Question"
              rows={1}
              value={decision().question}
              onChange={(question) => change(at, { question }, "question")}
            />
            <TextArea
              label="Answer"
              rows={1}
              value={decision().answer}
              onChange={(answer) => change(at, { answer }, "answer")}
            />
            <div class="line">
              <button
                type="button"
                class="link grow clip"
                onClick={(event) => pickRows(at, event.currentTarget)}
              >
                For {describeRows(decision())}
              </button>
              <IconButton
                label="Remove this decision"
                onClick={() => editor.set({ decisions: all().toSpliced(at, 1) })}
              >
                <X />
              </IconButton>
            </div>
          </article>
        )}
      </Index>
      <button type="button" class="button" onClick={add}>
        Add a decision
      </button>
    </fieldset>
  );
}
