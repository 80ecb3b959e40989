import { batch, createContext, createMemo, createSignal, useContext } from "solid-js";
import { addTo } from "../../../shared/collections.ts";
import type { Wave } from "../../../shared/wave/wave.ts";
import { goalText } from "../../../shared/wave/wave-goal.ts";
import type { PlanProblem, PlanRow, WavePlan } from "../../../shared/wave/wave-plan.ts";
import { createFetched } from "../../api/fetched.ts";
import { useProject } from "../../api/project.ts";
import { fetchChecks } from "../requests.ts";
import { createDraft } from "./draft.ts";
import { tidyRow, withRow } from "./edits.ts";
import { isSame } from "./merge.ts";

export type Panel = "Goal" | "Settings" | "Decisions";

/** What the parts of the plan editor share. Rows go by position, since a draft's ids may repeat. */
export function createEditor(wave: () => Wave) {
  const project = useProject();
  const [wanted, choose] = createSignal(0);
  const [panel, setPanel] = createSignal<Panel | undefined>("Goal");
  const [showsText, setShowsText] = createSignal(false);
  /** Why the last edit of a row was not made. */
  const [refusal, setRefusal] = createSignal<{ at: number; message: string }>();

  const draft = createDraft(wave, (before) => {
    const id = before.rows[wanted()]?.id;
    const at = draft.plan().rows.findIndex((row) => row.id === id);
    if (at >= 0) choose(at);
  });
  const { plan } = draft;
  const chosen = createMemo(() => Math.max(0, Math.min(wanted(), plan().rows.length - 1)));

  // Typing in one row then recomputes no other.
  const settings = createMemo<WavePlan>(() => ({ ...plan(), rows: [] }), plan(), { equals: isSame });
  const fetchedChecks = createFetched(
    () => [project.connection(), project.catalog()],
    () => fetchChecks(project),
  );
  const checks = createMemo(() => fetchedChecks.value() ?? [], [], { equals: isSame });
  const standing = createMemo(() => new Map(wave().rows.map((row) => [row.id, row])));
  const problems = createMemo(() => {
    const byRow = new Map<string | undefined, PlanProblem[]>();
    for (const problem of wave().problems) {
      const { rows = [], isNote } = problem;
      // A note on every row is said once.
      const isGeneral =
        rows.length === 0 || (isNote && rows.length > 1 && rows.length === wave().rows.length);
      for (const id of isGeneral ? [undefined] : new Set(rows)) addTo(byRow, id, problem);
    }
    return byRow;
  });
  const isClosed = createMemo(() => wave().state === "closed");

  /** Why it cannot be edited. */
  function lockOf({ id }: PlanRow) {
    const state = standing().get(id)?.state;
    if (state === "landed") return "It has landed";
    if (isClosed()) return "The wave is closed";
    return state && ["working", "waiting", "landing"].includes(state) ? "It is at work" : undefined;
  }

  function change(next: WavePlan, field?: string) {
    batch(() => {
      setRefusal();
      draft.change(next, field);
    });
  }

  return {
    ...draft,
    showsText,
    setShowsText,
    wave,
    settings,
    checks,
    isClosed,
    lockOf,
    chosen,
    choose,
    panel,
    setPanel,
    refusal,
    setRefusal,
    change,
    standingOf: ({ id }: PlanRow) => standing().get(id),
    /** Without a row, the whole plan's. They are those of the plan as last saved. */
    problemsOf: (row?: PlanRow) => problems().get(row?.id) ?? [],
    /** The text that a row's worker was given, or else will get. */
    createText(row: () => PlanRow) {
      const given = createMemo(() => lockOf(row()) && standing().get(row().id)?.goal);
      return createMemo(() => given() || goalText(settings(), tidyRow(row()), checks()));
    },
    set: (fields: Partial<WavePlan>, field?: string) => change({ ...plan(), ...fields }, field),
    setRow: (at: number, fields: Partial<PlanRow>, field?: string) =>
      change(withRow(plan(), at, fields), field && `${at} ${field}`),
  };
}

export type Editor = ReturnType<typeof createEditor>;

export const EditorContext = createContext<Editor>();

export function useEditor() {
  const editor = useContext(EditorContext);
  if (!editor) throw new Error("This part of the page needs an open plan.");
  return editor;
}
