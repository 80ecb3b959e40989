import { createSignal } from "solid-js";
import { answerOf } from "../../../shared/answer.ts";
import { LEARNINGS_FILE } from "../../../shared/learning.ts";
import type { WaveRow } from "../../../shared/wave/wave.ts";
import { createFetched } from "../../api/fetched.ts";
import { routes, useProject } from "../../api/project.ts";
import { Problem } from "../../ui/action.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { openDialog } from "../../ui/dialogs.tsx";
import { TextArea, TextField } from "../../ui/Field.tsx";
import { Listing } from "../../ui/Listing.tsx";
import { showOffer } from "../../ui/toasts.tsx";

type Source = Pick<WaveRow, "id" | "title" | "cause" | "reason">;

export const openLearnings = () =>
  openDialog((close) => {
    const { param } = useProject();
    const { value, error } = createFetched(
      () => param,
      () => answerOf(routes.waves.learnings.$get({ param })),
    );
    return (
      <Dialog title="Learnings" class="flight-text" onClose={close}>
        <p class="dim">
          Every wave reads <code>{LEARNINGS_FILE}</code> when it starts. You can edit it by hand.
        </p>
        <Problem>{error() ?? value()?.problem}</Problem>
        <Listing
          label="Learnings"
          text={value() ? (value()?.text ?? "There are none to read.") : "Loading…"}
        />
      </Dialog>
    );
  });

function LearnDialog(props: { wave: string; row: Source; onClose(): void }) {
  const project = useProject();
  const [title, setTitle] = createSignal(props.row.title);
  const [mechanism, setMechanism] = createSignal((props.row.cause && props.row.reason) ?? "");
  const [changed, setChanged] = createSignal("");
  const isPrefilled = mechanism() !== "";

  async function add() {
    const json = { row: props.row.id, title: title(), mechanism: mechanism(), changed: changed() };
    await answerOf(routes.waves[":id"].learnings.$post({ param: project.at(props.wave), json }));
    showOffer(`Added to ${LEARNINGS_FILE}.`, { label: "Show", take: async () => openLearnings() });
  }

  return (
    <Dialog
      title={`Learn from ${props.row.id}`}
      submit="Add to learnings"
      onSubmit={add}
      onClose={props.onClose}
    >
      <p class="dim">
        It goes into <code>{LEARNINGS_FILE}</code>, which the agents of every later wave read.
      </p>
      <TextField label="Title" value={title()} onChange={setTitle} required />
      <TextArea
        label="Mechanism"
        hint="How it went wrong, so that an agent knows it when it comes again."
        value={mechanism()}
        onChange={setMechanism}
        rows={4}
        required
        autofocus={!isPrefilled}
      />
      <TextArea
        label="What changed"
        hint="The rule, check or fix that keeps it from coming again."
        value={changed()}
        onChange={setChanged}
        rows={3}
        required
        autofocus={isPrefilled}
      />
    </Dialog>
  );
}

export const openLearn = (wave: string, row: Source) =>
  openDialog((close) => <LearnDialog wave={wave} row={row} onClose={close} />);
