import { useNavigate } from "@solidjs/router";
import { createEffect, createMemo, createSignal, mapArray, onCleanup } from "solid-js";
import { eventOf } from "../../shared/attention.ts";
import { type Project, routes } from "../api/project.ts";
import { keepBadge } from "../install/badge.ts";
import { listen } from "../ui/listen.ts";
import type { WallState } from "../wall/wall.ts";
import { chime } from "./chime.ts";
import { addressOf, createIsAt, type Item } from "./items.ts";
import { alertWays, mayNotify } from "./preferences.ts";
import { claim, forgetAllBut } from "./told.ts";

// The wait lets a tab that is watching the tile claim the event, then one that is allowed to sound.
const waitMs = () => (navigator.userActivation?.hasBeenActive ? 600 : 1200);
// What was there well before the page opened is in the list for all to see, and is no news.
const NEWS_FROM = performance.timeOrigin - 10_000;

const WORDS = { error: "has an error", input: "needs input", stalled: "has stalled", finish: "has finished" };

/** This tab's notifications, which outlive a change of project. */
const shown = new Map<string, Notification>();

function withdraw(event: string) {
  shown.get(event)?.close();
  shown.delete(event);
}

/** Calls the user once for each event, unless they are watching it, and marks a watched finish as read. */
export function createAlerts(project: Project, wall: WallState) {
  const navigate = useNavigate();
  const isAt = createIsAt(project, wall);
  const [hasFocus, setFocus] = createSignal(document.hasFocus());
  for (const type of ["focus", "blur"] as const)
    listen(type, () => queueMicrotask(() => setFocus(document.hasFocus())));

  function call(event: string, item: Item) {
    const occasion = item.kind === "finish" ? "finish" : "needs";
    const ways = alertWays.read()[occasion];
    if (ways.sound) chime(occasion);
    if (!ways.notification || !mayNotify()) return;
    const where = project.summary(item.project)?.name;
    const notification = new Notification(`${item.name} ${WORDS[item.kind]}`, {
      body: [where, item.kind !== "finish" && item.reason].filter(Boolean).join(" · "),
      tag: event,
      icon: "/icon.svg",
    });
    notification.onclick = () => {
      window.focus();
      navigate(addressOf(item));
      withdraw(event);
    };
    shown.set(event, notification);
  }

  function follow(item: Item) {
    const event = eventOf(item);
    const timer = setTimeout(async () => {
      if ((await claim(event)) && item.since >= NEWS_FROM) call(event, item);
    }, waitMs());
    onCleanup(() => clearTimeout(timer));

    const isWatched = createMemo(() => hasFocus() && isAt(item));
    createEffect(() => {
      if (!isWatched()) return;
      clearTimeout(timer);
      void claim(event);
      withdraw(event);
      if (item.kind !== "finish" || project.connection() !== "online") return;
      // If this fails, the mark stays until the next look.
      routes.read.$post({ param: { project: item.project }, json: item }).catch(() => {});
    });
  }

  const items = createMemo((): Item[] => [...project.attention, ...project.finishes]);
  createEffect(mapArray(items, follow));
  createEffect(() => {
    if (!project.hasAttention()) return;
    const standing = new Set(items().map(eventOf));
    for (const event of shown.keys()) if (!standing.has(event)) withdraw(event);
    forgetAllBut(standing);
  });
  keepBadge(project);
}
