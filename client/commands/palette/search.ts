import type { Navigator } from "@solidjs/router";
import fuzzysort from "fuzzysort";
import * as v from "valibot";
import type { TicketCard } from "../../../shared/ticket.ts";
import type { Project } from "../../api/project.ts";
import { createStored } from "../../ui/stored.ts";
import type { WallState } from "../../wall/wall.ts";
import { actionsElsewhere, actionsOfBrowser } from "./elsewhere.ts";
import type { Item } from "./item.ts";
import { actionsOnScreen } from "./on-screen.ts";
import { thingsOf, weightOfTicket } from "./things.tsx";

/** `marked` are the places in the label that match what was typed. */
export type Found = { item: Item; marked?: readonly number[]; heading?: string };

// Past this, typing finds a line sooner than scrolling does.
const SHOWN = 50;
const THRESHOLD = 0.3;
const REMEMBERED = 30;
const RECENT_SHOWN = 5;
const ON_SCREEN_BOOST = 1.1;
const RECENT_BOOST = 1.15;
/** A match in the label counts for more than one in the words around it. */
const BESIDE_LABEL = 0.7;
const ID_PREFIX = /^[\da-f-]{4,}$/;

/** The name of a ticket should find the ticket, and not each action that has it as a hint. */
const shareOf = (inLabel: unknown, isMeantOtherwise: unknown) =>
  inLabel ? 1 : isMeantOtherwise ? BESIDE_LABEL : 0;

// fuzzysort prepares a snapshot between frames. It is kept for as long as no ticket changes.
const snapshots = new WeakMap<TicketCard[], ReturnType<typeof snapshotOf>>();
const snapshotOf = (tickets: TicketCard[]) => fuzzysort.snapshot(tickets, { key: "title" });

/** Searches the project as it is now: lines that moved as agents work would change what Enter means. The first screen has no project. */
export function createSearch(
  project: Project | undefined,
  wall: WallState | undefined,
  navigate: Navigator,
  focused: Element | null,
) {
  const recent = createStored(`palette.${project?.id ?? "first-screen"}`, v.array(v.string()), []);
  const { here, everywhere } = actionsOnScreen(focused);
  const anywhere = [
    ...everywhere,
    ...(project ? actionsElsewhere(project, navigate, here) : []),
    ...actionsOfBrowser(),
  ];
  const things = project && wall && thingsOf(project, wall, navigate);
  const agents = things?.agents ?? [];
  const actions = [...here, ...anywhere, ...(things?.actions ?? [])];
  const all = [...actions, ...agents, ...(things?.others ?? [])];
  const tickets = project?.tickets.all() ?? [];
  const itemsOf = (cards: TicketCard[]) => (things ? cards.map(things.ticket) : []);
  const titles = snapshots.get(tickets) ?? snapshotOf(tickets);
  snapshots.set(tickets, titles);

  const onScreen = new Set(here);
  const remembered = new Set(recent.value());
  const boost = (id: string) => (remembered.has(id) ? RECENT_BOOST : 1);
  const byId = new Map(all.map((item) => [item.id, item]));
  const recentItems = recent.value().flatMap((id) => {
    const ticket = project?.tickets.peek(id);
    return ticket ? itemsOf([ticket]) : (byId.get(id) ?? []);
  });

  const under = (heading: string, items: Item[]): Found[] => items.map((item) => ({ item, heading }));

  function unasked(): Found[] {
    const first = recentItems.slice(0, RECENT_SHOWN);
    const rest = (items: Item[]) => items.filter((item) => !first.includes(item));
    // Moving a tile or a card has its keys, and is seldom why the palette was opened.
    const isMove = ({ shortcut }: Item) => Number(shortcut?.includes(".move-") ?? false);
    return [
      ...under("Recent", first),
      ...under(
        "On this screen",
        rest(here)
          .sort((a, b) => isMove(a) - isMove(b))
          .slice(0, SHOWN * 2),
      ),
      ...under("Everywhere", rest(anywhere)),
    ];
  }

  const amongItems = (text: string, items: Item[]) =>
    fuzzysort
      .go(text, items, {
        keys: ["label", "hint", "kind", "words"],
        limit: SHOWN,
        threshold: THRESHOLD,
        scoreFn: (match) =>
          match.score *
          shareOf(match[0]?.score, match[3]?.score || match.obj.kind) *
          (match.obj.weight ?? (onScreen.has(match.obj) ? ON_SCREEN_BOOST : 1)) *
          boost(match.obj.id),
      })
      .map((match) => ({ item: match.obj, score: match.score, marked: match[0]?.indexes }));

  // Weights are applied to the best only: scoring each of 100,000 with a function is slow.
  const amongTickets = (text: string) =>
    fuzzysort
      .go(text, titles, { limit: SHOWN * 4, threshold: THRESHOLD })
      .flatMap(({ obj, score, indexes }) =>
        itemsOf([obj]).map((item) => ({
          item,
          score: score * weightOfTicket(obj) * boost(obj.id),
          marked: indexes,
        })),
      );

  function withId(text: string) {
    if (!ID_PREFIX.test(text)) return [];
    const hasId = ({ id }: { id: string }) => id.startsWith(text);
    return [...itemsOf(tickets.filter(hasId).slice(0, SHOWN)), ...all.filter(hasId)];
  }

  function ranked(matches: (Found & { score: number })[], text: string, hasIds = false): Found[] {
    // A number or a short word may begin an id by chance.
    const named = hasIds
      ? withId(text).map((item) => ({ item, score: text.length < 6 ? THRESHOLD : 2 }))
      : [];
    // Whatever was used lately, a whole name means what bears it.
    const isExact = ({ item }: Found) => Number(item.label.toLowerCase() === text.toLowerCase());
    return [...matches, ...named]
      .sort((a, b) => isExact(b) - isExact(a) || b.score - a.score)
      .slice(0, SHOWN);
  }

  function find(typed: string): Found[] {
    const [, sign, text = ""] = /^([>#@]?)\s*(.*)$/s.exec(typed.trim()) ?? [];
    if (sign === ">")
      return text ? ranked(amongItems(text, actions), text) : unasked().filter(({ item }) => !item.kind);
    if (sign === "@")
      return text ? ranked(amongItems(text, agents), text) : under("Agents", agents.slice(0, SHOWN));
    if (sign === "#")
      return text
        ? ranked(amongTickets(text), text, true)
        : under("Tickets", itemsOf(tickets.slice(-SHOWN).reverse()));
    return text ? ranked([...amongItems(text, all), ...amongTickets(text)], text, true) : unasked();
  }

  const remember = ({ id }: Item) =>
    recent.update((ids) => [id, ...ids.filter((other) => other !== id)].slice(0, REMEMBERED));

  return { find, remember };
}
