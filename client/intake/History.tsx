import { createMemo, createSignal, Index, Show } from "solid-js";
import type { IntakeRequest } from "../../shared/request/request.ts";
import { useProject } from "../api/project.ts";
import { nameOf } from "../record/kinds.ts";
import { keepInAddress } from "../ui/address.ts";
import { Versions } from "./draft/Versions.tsx";

/** By their names in the address. */
const TABS = { versions: "Versions", log: "Audit log" };
type Tab = keyof typeof TABS;

const STAMP = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" });

export function History(props: { request: IntakeRequest }) {
  const latest = createMemo(() => props.request.draft);
  // A choice holds until the next version, whose diff is then what matters.
  const [choice, setChoice] = createSignal<{ tab: Tab; at: number }>();
  const chosen = () => (choice()?.at === latest() ? choice()?.tab : undefined);
  const choose = (tab: Tab | undefined) => setChoice(tab && { tab, at: latest() });
  const tab = () => chosen() ?? (latest() > 1 ? "versions" : "log");
  keepInAddress({
    shown: () => ({ history: chosen() }),
    show: ({ history }) => choose((Object.keys(TABS) as Tab[]).find((name) => name === history)),
  });
  const TabButton = (button: { name: Tab; count: number }) => (
    <button type="button" aria-pressed={tab() === button.name} onClick={() => choose(button.name)}>
      {TABS[button.name]} <span>{button.count}</span>
    </button>
  );
  return (
    <section class="pane intake-history" aria-label="History">
      <nav class="intake-tabs" aria-label="Versions or audit log">
        <TabButton name="versions" count={props.request.drafts.length} />
        <TabButton name="log" count={props.request.events.length} />
      </nav>
      <Show when={tab() === "versions"} fallback={<AuditLog request={props.request} />}>
        <Versions drafts={props.request.drafts} />
      </Show>
    </section>
  );
}

function AuditLog(props: { request: IntakeRequest }) {
  const project = useProject();
  return (
    <ol class="intake-scroll intake-log" aria-label="Audit log" reversed>
      <Index each={props.request.events.toReversed()}>
        {(event) => (
          <li>
            <p class="words">{event().text}</p>
            <small class="dim">
              {[nameOf(project, event().author), event().via].filter(Boolean).join(" · ")} ·{" "}
              <time dateTime={new Date(event().at).toISOString()}>{STAMP.format(event().at)}</time>
            </small>
          </li>
        )}
      </Index>
    </ol>
  );
}
