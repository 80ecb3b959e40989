import { useNavigate } from "@solidjs/router";
import Play from "lucide-solid/icons/play";
import { createAction, Problem } from "../ui/action.tsx";
import { startDemo } from "./demo.ts";

export function DemoOffer() {
  const navigate = useNavigate();
  const action = createAction();
  return (
    <section class="demo-offer stack" aria-label="Demo">
      <div class="line wrap">
        <div class="grow">
          <h2>See it work first</h2>
          <p class="dim">
            Scripted agents take a ticket to a merge in a throw-away repository. It needs no CLI or key.
          </p>
        </div>
        <button
          type="button"
          class="button"
          aria-busy={action.isBusy()}
          onClick={() => action.run(async () => navigate(await startDemo()))}
        >
          <Play /> {action.isBusy() ? "Starting the demo…" : "Try the demo"}
        </button>
      </div>
      <Problem>{action.error()}</Problem>
    </section>
  );
}
