import { batch, createContext, createMemo, createSelector, createSignal, on, useContext } from "solid-js";
import { type Combo, everyStep, membersOf, type Step } from "../../shared/combo.ts";
import { MAX_STEPS } from "../../shared/limits.ts";
import type { Project } from "../api/project.ts";
import { createAction } from "../ui/action.tsx";
import { showError } from "../ui/toasts.tsx";
import { createHistory, type History } from "../ui/undo-history.ts";
import { createDraft, type Draft } from "./draft.ts";
import { copyFor, type Place, placed, placeOf, replaced, ungrouped, without } from "./edits.ts";
import { createProblems } from "./problems.ts";
import { renameStep } from "./references.ts";

type Moment = { draft: Draft; chosen: string | undefined };

// Out here, they outlast a visit to another screen.
const histories = new Map<string, History<Moment>>();

function fieldInUse() {
  const field = document.activeElement;
  return field?.matches("textarea, input:not([type=checkbox])") ? field : undefined;
}

/** The open combo, the step that is chosen in it, and each change that can be undone. */
export function createBuilder(project: Project) {
  const draft = createDraft(project);
  const combo = () => draft.value().combo;
  const steps = createMemo(() => combo().steps);
  const byName = createMemo(() => new Map(everyStep(steps()).map((step) => [step.name, step])));
  const [wanted, setWanted] = createSignal<string>();
  /** Without one, the combo itself is chosen. */
  const chosen = createMemo(() => byName().get(wanted() ?? ""));
  const [announcement, announce] = createSignal("");
  // Each combo has its own, so that one's failure is not shown on the next.
  const saving = createMemo(on(draft.key, createAction));

  const history = createMemo(() => {
    const key = project.id + draft.key();
    const found = histories.get(key) ?? createHistory<Moment>();
    histories.set(key, found);
    return found;
  });
  const now = (): Moment => ({ draft: draft.value(), chosen: chosen()?.name });

  function change(fields: Partial<Draft>, field?: Element) {
    history().record(now(), field);
    draft.set({ ...draft.value(), ...fields });
  }

  function choose(name?: string) {
    if (name !== wanted()) history().endTyping();
    setWanted(name);
  }

  const card = () => document.querySelector<HTMLElement>(".chain [aria-current=true]");
  const reveal = () => card()?.closest(".card")?.scrollIntoView({ block: "nearest" });

  /** Chooses it, and puts the keyboard there. */
  function goTo(name?: string) {
    choose(name);
    // The page is drawn once the batch that this may be part of has ended.
    queueMicrotask(() => {
      card()?.focus({ preventScroll: true });
      reveal();
    });
  }

  const rearrange = (next: Step[], name: string | undefined) =>
    batch(() => {
      change({ combo: { ...combo(), steps: next } });
      goTo(name);
    });

  function whereIs(name: string) {
    const { index = 0, member } = placeOf(steps(), name) ?? {};
    const others = everyStep(steps().slice(index, index + 1)).filter(
      (step) => step.kind !== "parallel" && step.name !== name,
    );
    const beside = member === undefined ? "" : `, beside ${others.map(({ name }) => name).join(", ")}`;
    return `step ${index + 1} of ${steps().length}${beside}`;
  }

  function put(step: Step, place: Place, verb: string) {
    const next = placed(steps(), step, place);
    if (everyStep(next).length > MAX_STEPS) return showError(`A combo holds at most ${MAX_STEPS} steps.`);
    if (JSON.stringify(next) === JSON.stringify(steps())) return goTo(step.name);
    rearrange(next, step.name);
    announce(`${verb} ${step.name}: ${whereIs(step.name)}`);
  }

  function travel(way: "undo" | "redo") {
    const moment = history()[way](now());
    if (!moment) return announce(`Nothing to ${way}`);
    const field = fieldInUse();
    batch(() => {
      draft.set(moment.draft);
      setWanted(moment.chosen);
    });
    announce(way === "undo" ? "Undone" : "Redone");
    if (field?.isConnected || document.activeElement?.closest(".toolbar")) reveal();
    else goTo(moment.chosen);
  }

  return {
    draft,
    combo,
    steps,
    chosen,
    choose,
    goTo,
    history,
    announcement,
    announce,
    change,
    saving,
    problems: createProblems(project, draft.form, draft.key),
    step: (name: string) => byName().get(name),
    isChosen: createSelector<string | undefined, string | undefined>(() => chosen()?.name),
    undo: () => travel("undo"),
    redo: () => travel("redo"),

    edit: (fields: Partial<Combo>) => change({ combo: { ...combo(), ...fields } }, fieldInUse()),
    editStep: (step: Step) => change({ combo: { ...combo(), steps: replaced(steps(), step) } }, fieldInUse()),
    add: (step: Step, place: Place) => put(copyFor(steps(), step), place, "Added"),
    move: (step: Step, place: Place) => put(step, place, "Moved"),

    rename: (from: string, to: string) =>
      batch(() => {
        change({ combo: { ...combo(), steps: renameStep(steps(), from, to) } });
        if (wanted() === from) setWanted(to);
      }),

    remove(step: Step) {
      const all = everyStep(steps());
      const next = without(steps(), step);
      const left = new Set(everyStep(next).map(({ name }) => name));
      const at = all.indexOf(step);
      const nearest = [...all.slice(at), ...all.slice(0, at).reverse()].find(({ name }) => left.has(name));
      rearrange(next, nearest?.name);
      announce(`Removed ${step.name}`);
    },

    ungroup(group: Step) {
      rearrange(ungrouped(steps(), group), membersOf(group)[0]?.name);
      announce(`The steps of ${group.name} now run one after another`);
    },

    /** Goes back to what the file holds. Like any change, that can be undone. */
    discard() {
      const saved = draft.saved();
      if (saved) change(saved);
    },

    /** True if it succeeded. */
    save: () =>
      saving().run(async () => {
        const [key, kept] = [draft.key(), history()];
        await draft.save(({ file, hash }) => {
          // Undoing past one's own save is no conflict with the file.
          kept.amend((moment) => ({ ...moment, draft: { ...moment.draft, hash } }));
          histories.delete(project.id + key);
          histories.set(project.id + file, kept);
        });
        announce("Saved");
      }),
  };
}

export type Builder = ReturnType<typeof createBuilder>;

export const BuilderContext = createContext<Builder>();

export function useBuilder() {
  const builder = useContext(BuilderContext);
  if (!builder) throw new Error("This part of the page belongs in the builder.");
  return builder;
}
