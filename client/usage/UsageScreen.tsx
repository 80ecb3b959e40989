import { tilePath } from "../wall/tile-path.ts";
import "../settings/settings.css";
import "./usage.css";
import { createSignal, Index, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { shortId } from "../../shared/text.ts";
import { describeCost, describeTokens, describeWork, type Usage } from "../../shared/usage.ts";
import { createPoll } from "../api/poll.ts";
import { routes, useProject } from "../api/project.ts";
import { Problem } from "../ui/action.tsx";
import { Limits } from "./Limits.tsx";

const EVERY_MS = 2000;
const FIRST_SHOWN = 20;

type Row = { name: string; id?: string; href?: string; usage: Usage };

export function UsageScreen() {
  const project = useProject();
  const report = createPoll(() => answerOf(routes.usage.$get({ param: project.param })), EVERY_MS);
  return (
    <div class="screen settings">
      <div class="stack">
        <h1>Usage</h1>
        <Problem>{report.error()}</Problem>
        <Show
          when={Boolean(report.value()?.days.length) && report.value()}
          fallback={report.value() && <p class="dim">No agent has worked in this project yet.</p>}
        >
          {(known) => (
            <>
              <Table by="Day" rows={known().days.map((usage) => ({ name: usage.day, usage }))} />
              <Table
                by="Ticket"
                rows={known().tickets.map((usage) => ({
                  name: usage.title,
                  id: usage.ticket,
                  href: `board/${usage.ticket}`,
                  usage,
                }))}
              />
              <Table
                by="Agent"
                rows={known().agents.map((usage) => ({
                  name: usage.name,
                  id: usage.agent,
                  href: tilePath(usage.agent),
                  usage,
                }))}
              />
              <p class="dim">
                This project's figures, as each CLI records them. “est.” is from list prices and not from a
                bill; “+” means that some agents in the sum recorded none.
              </p>
            </>
          )}
        </Show>
        <Limits />
      </div>
    </div>
  );
}

function Table(props: { by: string; rows: Row[] }) {
  const project = useProject();
  const [isWhole, setWhole] = createSignal(false);
  return (
    <Show when={props.rows.length > 0}>
      <div>
        <table class="figures" aria-label={`By ${props.by.toLowerCase()}`}>
          <thead>
            <tr>
              <th scope="col">{props.by}</th>
              <th scope="col">Tokens</th>
              <th scope="col">Cost</th>
              <th scope="col">Worked</th>
            </tr>
          </thead>
          <tbody>
            <Index each={isWhole() ? props.rows : props.rows.slice(0, FIRST_SHOWN)}>
              {(row) => (
                <tr>
                  <td class="clip">
                    <Show when={row().href} fallback={row().name}>
                      {(href) => (
                        <a href={project.href(href())}>
                          <span class="id">{shortId(row().id ?? "")}</span> {row().name}
                        </a>
                      )}
                    </Show>
                  </td>
                  <td classList={{ dim: row().usage.tokens === null }}>
                    {row().usage.tokens === null ? "Unknown" : describeTokens(row().usage)}
                  </td>
                  <td classList={{ dim: row().usage.dollars === null }}>
                    {row().usage.dollars === null ? "Unknown" : describeCost(row().usage)}
                  </td>
                  <td>{describeWork(row().usage)}</td>
                </tr>
              )}
            </Index>
          </tbody>
        </table>
        <Show when={props.rows.length > FIRST_SHOWN}>
          <button
            type="button"
            class="button small quiet dim figures-more"
            aria-expanded={isWhole()}
            onClick={() => setWhole(!isWhole())}
          >
            {isWhole() ? "Show fewer" : `Show ${props.rows.length - FIRST_SHOWN} more`}
          </button>
        </Show>
      </div>
    </Show>
  );
}
