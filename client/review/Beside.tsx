import { A } from "@solidjs/router";
import { createSignal, For, type JSX, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { TestCase } from "../../shared/record.ts";
import { headline, shortId } from "../../shared/text.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { Pull } from "../forge/Pull.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Markdown } from "../ui/Markdown.tsx";
import { type Look, Mark, State } from "../ui/State.tsx";
import { showError } from "../ui/toasts.tsx";
import { createRowPlace } from "../waves/flight/WaveLink.tsx";
import { AgentReview } from "./AgentReview.tsx";
import { deliveryLook } from "./diff/Remark.tsx";
import { Landing } from "./Landing.tsx";
import { RowBrief } from "./RowBrief.tsx";
import { useReading } from "./reading.ts";
import type { Subject } from "./subject.ts";
import { Verdicts } from "./Verdicts.tsx";

function testLook({ result }: TestCase): Look {
  if (!result) return { tone: "waiting", word: "Not run" };
  return result === "passed" ? { tone: "ok", word: "Passed" } : { tone: "error", word: "Failed" };
}

function Part<Item>(props: { title: string; of: Item[]; children(item: Item): JSX.Element }) {
  return (
    <Show when={props.of.length > 0}>
      <details class="review-part" open>
        <summary>
          {props.title} <span class="dim">{props.of.length}</span>
        </summary>
        <ul>
          <For each={props.of}>{(item) => <li>{props.children(item)}</li>}</For>
        </ul>
      </details>
    </Show>
  );
}

/** What the work is measured against. */
function Brief(props: { ticket: string; branch?: string | null }) {
  const project = useProject();
  const place = createRowPlace(() => props);
  const { tickets, requirements, testCases, decisions } = project;
  const context = createFetched(
    () => JSON.stringify([tickets.get(props.ticket), requirements.all(), testCases.all(), decisions.all()]),
    () => answerOf(routes.tickets[":id"].context.$get({ param: project.at(props.ticket) })),
  );
  const link = (id: string, text: string) => (
    <A class="grow" href={project.href(`board/${id}`)}>
      {text}
    </A>
  );
  return (
    <section class="review-brief stack" aria-label="Ticket">
      <Loaded from={context}>
        {(ticket) => (
          <>
            <h2 class="line">
              {link(ticket().id, ticket().title)}
              <span class="id">{shortId(ticket().id)}</span>
            </h2>
            <Show when={place()} keyed>
              {({ wave, row }) => <RowBrief wave={wave} row={row} branch={props.branch} />}
            </Show>
            <Show when={ticket().criteria.length === 0 && !place()}>
              <p class="dim">The ticket has no criteria.</p>
            </Show>
            <Part title="Criteria" of={ticket().criteria}>
              {(text) => <Markdown text={text} />}
            </Part>
            <Part title="Requirements" of={ticket().requirements}>
              {({ id, key, title }) => [link(id, title), <span class="id">{key}</span>]}
            </Part>
            <Part title="Test cases" of={ticket().testCases}>
              {(test) => [link(test.id, test.title), <State look={testLook(test)} />]}
            </Part>
            <Part title="Rejected approaches" of={ticket().rejectedApproaches}>
              {({ id, title, reason }) => link(id, `${title}: ${headline(reason)}`)}
            </Part>
          </>
        )}
      </Loaded>
    </section>
  );
}

function Panels() {
  const { on, work, code, refresh, remarks, open, cursor, overlaps, isMerged } = useReading();
  const subject: Subject = {
    on,
    refresh,
    get work() {
      return work();
    },
    get code() {
      return code();
    },
  };
  return (
    <>
      <div class="review-evidence">
        <Show when={work().ticket}>{(ticket) => <Brief ticket={ticket()} branch={work().branch} />}</Show>
        <Verdicts {...subject} isMerged={isMerged()} />
        <Part title="Comments" of={remarks.comments()}>
          {(comment) => (
            <button
              type="button"
              class="line grow"
              title={`${comment.path}: ${deliveryLook(comment).word}`}
              onClick={() => open(comment.path, { remark: comment.id }).then(cursor.focus, showError)}
            >
              <Mark tone={deliveryLook(comment).tone} />
              <span class="grow clip">{headline(comment.text)}</span>
              <span class="id clip">
                {comment.isOutdated ? "outdated" : `${comment.path.split("/").at(-1)}:${comment.line}`}
              </span>
            </button>
          )}
        </Part>
        <AgentReview {...subject} />
      </div>
      <div class="review-dock">
        <Landing {...subject} overlaps={overlaps()} />
        <Pull {...subject} />
      </div>
    </>
  );
}

export function Beside() {
  // The panels ask git for a lot, so they wait until the diff has been drawn.
  const [isDrawn, setDrawn] = createSignal(false);
  requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(() => setDrawn(true))));
  return (
    <aside class="review-side pane stack" aria-label="Evidence">
      <Show when={isDrawn()}>
        <Panels />
      </Show>
    </aside>
  );
}
