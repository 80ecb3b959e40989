import { batch, createEffect, createSignal, on, onCleanup } from "solid-js";
import { answerOf } from "../../../shared/answer.ts";
import { messageOf, parse } from "../../../shared/error.ts";
import type { Wave } from "../../../shared/wave/wave.ts";
import { WavePlan } from "../../../shared/wave/wave-plan.ts";
import { routes, useProject } from "../../api/project.ts";
import { listen } from "../../ui/listen.ts";
import { createHistory } from "../../ui/undo-history.ts";
import { fetchWave } from "../requests.ts";
import { tidy } from "./edits.ts";
import { isSame, mergePlans } from "./merge.ts";
import { type Unsaved, unsaved } from "./unsaved.ts";

// A pause in the typing.
const SAVE_AFTER_MS = 400;

const onto = (latest: WavePlan, { base, sent, plan }: Omit<Unsaved, "wave">) =>
  mergePlans(sent && isSame(sent, latest) ? sent : base, tidy(plan), latest);

/**
 * A wave's plan as it is being edited. It saves itself, and takes in what is saved elsewhere. `onReplaced` hears of
 * each change that is not an edit.
 */
export function createDraft(wave: () => Wave, onReplaced: (before: WavePlan) => void) {
  const project = useProject();
  const history = createHistory<WavePlan>();
  const editor = crypto.randomUUID();
  const { id } = wave();
  let base = wave();
  let sent: WavePlan | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let turn = Promise.resolve();

  const left = unsaved.of(id);
  const [plan, setPlan] = createSignal(left.reduce((latest, [, entry]) => onto(latest, entry), base.plan));
  const [isUnsaved, setUnsaved] = createSignal(!isSame(plan(), base.plan));
  const [error, setError] = createSignal<string>();

  const keep = (...takenOver: string[]) =>
    unsaved.replace(
      [editor, ...takenOver],
      isUnsaved() ? { wave: id, base: base.plan, sent, plan: plan() } : undefined,
    );
  keep(...left.map(([name]) => name));

  function replace(next: WavePlan | undefined) {
    if (!next) return;
    const before = plan();
    batch(() => {
      setPlan(next);
      setUnsaved(!isSame(tidy(next), base.plan));
      onReplaced(before);
    });
    saveSoon();
  }

  function takeIn(latest: Wave) {
    if (latest.version <= base.version) return false;
    const known = { base: base.plan, sent };
    const rebased = (plan: WavePlan) => onto(latest.plan, { ...known, plan });
    [base, sent] = [latest, undefined];
    // Undoing takes back only this page's own edits.
    history.amend(rebased);
    replace(rebased(plan()));
    return true;
  }

  async function send() {
    const mine = plan();
    try {
      if (isUnsaved()) {
        sent = parse(WavePlan, tidy(mine), "The plan");
        keep();
        const json = { plan: sent, version: base.version };
        base = (await answerOf(routes.waves[":id"].plan.$put({ param: project.at(id), json }))) as Wave;
        sent = undefined;
        setUnsaved(plan() !== mine);
      }
      setError(undefined);
    } catch (failure) {
      // If this fails too, the first failure says why.
      if (await fetchWave(project, id).then(takeIn, () => false)) return send();
      setError(messageOf(failure));
    }
    keep();
  }

  /** One at a time, so that this page's own save never looks like another's. */
  function inTurn(work: () => unknown) {
    turn = turn.then(async () => void (await work()));
    return turn;
  }

  function save() {
    clearTimeout(timer);
    return inTurn(send);
  }

  function saveSoon() {
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_AFTER_MS);
  }

  createEffect(on(wave, (latest) => inTurn(() => takeIn(latest))));
  createEffect(on(project.connection, (connection) => connection === "online" && save()));
  listen("beforeunload", (event) => keep() || event.preventDefault());
  listen("pagehide", () => keep());
  onCleanup(() => {
    keep();
    void save();
  });

  return {
    plan,
    isUnsaved,
    error,
    save,
    canUndo: history.canUndo,
    canRedo: history.canRedo,
    undo: () => replace(history.undo(plan())),
    redo: () => replace(history.redo(plan())),

    /** What is typed into one `field` without a pause is undone as one. */
    change(next: WavePlan, field?: string) {
      history.record(plan(), field);
      batch(() => {
        setPlan(next);
        setUnsaved(true);
      });
      saveSoon();
    },

    discard() {
      history.record(plan());
      replace(base.plan);
      void save();
    },

    /** Fails unless the server has every edit. */
    async saved() {
      await save();
      if (error()) throw new Error(`Your edits are not saved. ${error()}`);
    },
  };
}
