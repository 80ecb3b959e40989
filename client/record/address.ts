import { useLocation, useNavigate, useParams } from "@solidjs/router";
import { createMemo } from "solid-js";
import { useProject } from "../api/project.ts";

export const VIEWS = {
  board: "Board",
  graph: "Graph",
  goals: "Goals",
  epics: "Epics",
  requirements: "Requirements",
  decisions: "Decisions",
  deleted: "Deleted",
};
export type View = keyof typeof VIEWS;

/** An empty value takes its name out of the address. */
type Query = Record<string, string | string[] | undefined>;

/** The address holds the view, the filters and the item that is open, so that links and Back work. */
export function useAddress() {
  const project = useProject();
  const params = useParams();
  const location = useLocation();
  const navigate = useNavigate();
  const query = createMemo(() => new URLSearchParams(location.search));
  const opened = () => params.item && decodeURIComponent(params.item);

  function searchWith(change: Query) {
    const next = new URLSearchParams(query());
    for (const [name, values] of Object.entries(change)) {
      next.delete(name);
      for (const value of [values ?? []].flat()) if (value) next.append(name, value);
    }
    return next.size ? `?${next}` : "";
  }
  const href = (item: string | undefined, change?: Query) =>
    project.href(
      `board${item ? `/${encodeURIComponent(item)}` : ""}${change ? searchWith(change) : location.search}`,
    );

  return {
    query,
    opened,
    href,
    view: createMemo(
      () => (Object.keys(VIEWS) as View[]).find((view) => view === query().get("view")) ?? "board",
    ),
    hrefOfView: (view: View) => href(undefined, { view: view === "board" ? undefined : view }),
    /** The board with only these filters. */
    hrefOfBoard: (filters: Record<string, string>) => project.href(`board?${new URLSearchParams(filters)}`),
    open: (item: string | undefined, replace = false) => navigate(href(item), { replace, scroll: false }),
    set: (change: Query, replace = false) => navigate(href(opened(), change), { replace, scroll: false }),
  };
}
