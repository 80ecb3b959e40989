import { createMemo, createSignal } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { groupBy } from "../../shared/collections.ts";
import type { Awaited, RequestSummary } from "../../shared/request.ts";
import { createFetched } from "../api/fetched.ts";
import { type Project, routes } from "../api/project.ts";
import { requestLook, senderOf } from "./request-look.ts";

export type View = "open" | "completed" | "discarded" | NonNullable<Awaited>;
type Place = Pick<RequestSummary, "id" | "createdAt">;

const newestFirst = (one: Place, other: Place) =>
  other.createdAt - one.createdAt || one.id.localeCompare(other.id);

function matches(request: RequestSummary, words: string[]) {
  const { id, title, origin, created } = request;
  const text = [title, senderOf(origin), origin.address, requestLook(request).word, created?.name]
    .join(" ")
    .toLowerCase();
  return words.every((word) => text.includes(word) || (word.length >= 4 && id.startsWith(word)));
}

/** The requests that the filters let through. An open request steps through the same ones. */
export function createQueue(project: Project) {
  const [view, setView] = createSignal<View>("open");
  const [search, setSearch] = createSignal("");
  const [lastOpened, setLastOpened] = createSignal<string>();

  const all = createMemo(() =>
    project.requests
      .all()
      .filter(({ deletedAt }) => deletedAt === null)
      // Read once, since each read of a store is tracked.
      .map((request) => ({ request, id: request.id, createdAt: request.createdAt }))
      .sort(newestFirst)
      .map(({ request }) => request),
  );
  // The page is not sent these, so it asks when they are wanted.
  const discarded = createFetched(
    () => [project.connection(), view() === "discarded" && all()],
    async (): Promise<RequestSummary[]> =>
      view() === "discarded" ? answerOf(routes.requests.discarded.$get({ param: project.param })) : [],
  );

  function searched(requests: RequestSummary[]) {
    const words = search().toLowerCase().split(/\s+/).filter(Boolean);
    return words.length > 0 ? requests.filter((request) => matches(request, words)) : requests;
  }
  const views = createMemo(() => {
    const found = searched(all());
    return groupBy(found, ({ waitsFor }): View => waitsFor ?? "completed")
      .set(
        "open",
        found.filter(({ waitsFor }) => waitsFor !== null),
      )
      .set("discarded", searched(discarded.value() ?? []).toSorted(newestFirst));
  });
  const within = (name: View) => views().get(name) ?? [];
  const shown = createMemo(() => within(view()));

  return {
    ...{ view, setView, search, setSearch, lastOpened, setLastOpened, all, within, shown },
    error: discarded.error,
    /** Also for a request that the filters no longer let through. */
    after: (place: Place) => shown().find((other) => newestFirst(other, place) > 0),
    before: (place: Place) => shown().findLast((other) => newestFirst(other, place) < 0),
  };
}

export type Queue = ReturnType<typeof createQueue>;
