import { useParams } from "@solidjs/router";
import { createMemo, createSignal, mapArray } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { groupBy } from "../../shared/collections.ts";
import type { Awaited, RequestSummary } from "../../shared/request/request.ts";
import { createFetched } from "../api/fetched.ts";
import { type Project, routes } from "../api/project.ts";
import { keepInAddress } from "../ui/address.ts";
import { AWAITED_NAMES, requestLook, senderOf } from "./request-look.ts";

export type View = "open" | "completed" | "discarded" | NonNullable<Awaited>;
const VIEWS = ["completed", "discarded", ...Object.keys(AWAITED_NAMES)] as View[];
const viewNamed = (name: string | undefined) => VIEWS.find((view) => view === name) ?? "open";
type Place = Pick<RequestSummary, "id" | "createdAt">;

const newestFirst = (one: Place, other: Place) =>
  other.createdAt - one.createdAt || one.id.localeCompare(other.id);

/** What sorting and filtering need, as plain values: reading thousands of rows from the store on each key is slow. */
function entryOf(request: RequestSummary) {
  const { id, createdAt, deletedAt, waitsFor, title, origin, created } = request;
  const words = [title, senderOf(origin), origin.address, requestLook(request).word, created?.name];
  const view: View = deletedAt === null ? (waitsFor ?? "completed") : "discarded";
  return { request, id, createdAt, view, text: words.join(" ").toLowerCase() };
}
type Entry = ReturnType<typeof entryOf>;

const matches = ({ id, text }: Entry, words: string[]) =>
  words.every((word) => text.includes(word) || (word.length >= 4 && id.startsWith(word)));

/** The requests that the filters let through. An open request steps through the same ones. */
export function createQueue(project: Project) {
  const [view, setView] = createSignal<View>("open");
  const [search, setSearch] = createSignal("");
  const [lastOpened, setLastOpened] = createSignal<string>();

  const params = useParams();
  const filters = () => ({ view: view() === "open" ? "" : view(), q: search() });
  keepInAddress({
    shown: filters,
    show(asked) {
      // A link to a request leaves the filters as they are.
      if (params.request && !asked.view && !asked.q) return;
      setView(viewNamed(asked.view));
      setSearch(asked.q ?? "");
    },
    isStep: (from, to) => !params.request && viewNamed(from.view) !== viewNamed(to.view),
  });

  const entries = mapArray(project.requests.all, (request) => createMemo(() => entryOf(request)));
  const all = createMemo(() =>
    entries()
      .map((entry) => entry())
      .filter(({ view }) => view !== "discarded")
      .sort(newestFirst),
  );
  // The page is not sent these, so it asks when they are wanted.
  const discarded = createFetched(
    () => [project.connection(), view() === "discarded" && all()],
    async (): Promise<RequestSummary[]> =>
      view() === "discarded" ? answerOf(routes.requests.discarded.$get({ param: project.param })) : [],
  );

  const views = createMemo(() => {
    const words = search().toLowerCase().split(/\s+/).filter(Boolean);
    const gone = (discarded.value() ?? []).map(entryOf).sort(newestFirst);
    const found = [...all(), ...gone].filter((entry) => matches(entry, words));
    const open = found.filter(({ view }) => view !== "completed" && view !== "discarded");
    return groupBy(found, ({ view }): View => view).set("open", open);
  });
  const within = (name: View) => views().get(name) ?? [];
  const shown = createMemo(() => within(view()).map(({ request }) => request));

  return {
    view,
    setView,
    search,
    setSearch,
    lastOpened,
    setLastOpened,
    all,
    within,
    shown,
    error: discarded.error,
    /** The address of the list as it is filtered. */
    href() {
      const query = new URLSearchParams(Object.entries(filters()).filter(([, value]) => value));
      return project.href(query.size ? `intake?${query}` : "intake");
    },
    /** Also for a request that the filters no longer let through. */
    after: (place: Place) => within(view()).find((other) => newestFirst(other, place) > 0)?.request,
    before: (place: Place) => within(view()).findLast((other) => newestFirst(other, place) < 0)?.request,
  };
}

export type Queue = ReturnType<typeof createQueue>;
