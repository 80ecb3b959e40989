import { useSearchParams } from "@solidjs/router";
import { createSignal } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { OnWork } from "../../shared/work.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { TextField } from "../ui/Field.tsx";

/** Opens a dialog that compares the work with another branch. */
export function useBaseChoice(on: OnWork) {
  const { param } = useProject();
  const [, setAddress] = useSearchParams();
  return () =>
    openDialog((close) => {
      const [base, setBase] = createSignal("");
      const branches = createFetched(
        () => on,
        () => answerOf(routes.review.branches.$get({ param })),
      );
      async function choose() {
        const chosen = base().trim() || undefined;
        await answerOf(routes.review.$get({ param, query: { work: on.work, base: chosen } }));
        setAddress({ base: chosen });
      }
      return (
        <Dialog title="Change the base" submit="Compare" onSubmit={choose} onClose={close}>
          <TextField
            label="Base branch"
            hint="Left empty, it is the branch that the work would land on."
            suggestions={branches.value()}
            value={base()}
            onChange={setBase}
            autofocus
          />
        </Dialog>
      );
    });
}
