import type { Navigator } from "@solidjs/router";
import type { Project } from "../../api/project.ts";
import { canInstall, install } from "../../install/offer.ts";
import { VIEWS } from "../../record/address.ts";
import { sectionHash } from "../../settings/section-hash.ts";
import { THEME_CHOICES, themeChoice } from "../../ui/theme.ts";
import { actionItem, type Item } from "./item.ts";
import { actionsOnScreen } from "./on-screen.ts";

/** `as` is its label on its screen, where that says less than is needed here. */
type Action = { label: string; screen: string; as?: string; words?: string };

const ACTIONS: Action[] = [
  { label: "New ticket", screen: "board", words: "add create" },
  { label: "New request", screen: "intake", words: "add create" },
  { label: "New combo", screen: "combos", words: "add create" },
  { label: "New wave", screen: "waves", as: "Blank plan", words: "add create" },
  { label: "New wave from a file…", screen: "waves", as: "Plan from a file…" },
  { label: "New decision", screen: "board?view=decisions" },
  { label: "New preset", screen: "settings#presets" },
  { label: "Import tickets…", screen: "board", as: "Import a file…" },
  { label: "Export everything as JSON", screen: "board" },
  { label: "Export tickets as CSV", screen: "board" },
  { label: "Export as Markdown", screen: "board" },
  { label: "Pair a device…", screen: "settings#paired-browsers", words: "phone QR code" },
  { label: "Set usage limits", screen: "usage", as: "Each agent: Tokens", words: "budget cost" },
  { label: "Message the agents", screen: "wall", as: "Message" },
  { label: "Stop all agents", screen: "wall", as: "Stop all" },
];

/** The headings of Settings. */
const SECTIONS = [
  "Agent CLIs",
  "Roles",
  "Checks",
  "Worktrees",
  "Editor",
  "Forges",
  "Intake",
  "Mail",
  "Presets",
  "Skills",
  "Agents outside Muster",
  "Notifications",
  "Appearance",
  "Terminals",
  "Keys",
  "The app",
  "Paired browsers",
  "Tunnels and proxies",
];

/** What people look for there, where the heading does not say it. */
const SECTION_WORDS: Record<string, string> = {
  "Agent CLIs": "provider log in",
  Forges: "GitHub GitLab token",
  Keys: "shortcuts",
  "Paired browsers": "revoke devices",
  "Tunnels and proxies": "origin",
};

const { board: _board, ...OTHER_VIEWS } = VIEWS;

const POLL_MS = 30;
// A screen's code and first answer can take this long through a tunnel.
const ARRIVAL_MS = 8000;

/** The screen owns the action and the state that it needs, so this goes there and runs it. */
async function runOnScreen(href: string, { label, as = label }: Action, navigate: Navigator) {
  const isThere = () => location.pathname === href.replace(/[?#].*/, "");
  const find = () => actionsOnScreen(null).here.find((item) => item.label === as);
  if (!isThere() || !find()) navigate(href);
  let hasArrived = false;
  for (const end = Date.now() + ARRIVAL_MS; Date.now() < end; ) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (hasArrived && !isThere()) return undefined;
    hasArrived = isThere();
    const item = hasArrived && find();
    if (item) return item.act();
  }
  throw new Error(`“${label}” cannot be done here now.`);
}

/** Actions and parts of other screens that make sense from anywhere. */
export function actionsElsewhere(project: Project, navigate: Navigator, here: Item[]): Item[] {
  const goTo = (path: string) => () => navigate(project.href(path));
  const hasAgents = project.liveAgents().length > 0;
  return [
    ...ACTIONS.filter(
      ({ label, screen }) => !here.some((item) => item.label === label) && (screen !== "wall" || hasAgents),
    ).map((action) => ({ ...action, act: () => runOnScreen(project.href(action.screen), action, navigate) })),
    ...Object.entries(OTHER_VIEWS)
      .filter(([, name]) => !here.some(({ label }) => label === name))
      .map(([view, name]) => ({ label: `Board: ${name}`, act: goTo(`board?view=${view}`) })),
    ...SECTIONS.map((section) => ({
      label: `Settings: ${section}`,
      words: SECTION_WORDS[section],
      act: goTo(`settings${sectionHash(section)}`),
    })),
  ].map(actionItem);
}

/** What needs no project. */
export const actionsOfBrowser = (): Item[] =>
  [
    ...(canInstall() ? [{ label: "Install Muster as an app", act: install }] : []),
    ...THEME_CHOICES.map(({ id, label }) => ({
      label: `Theme: ${label}`,
      isChosen: themeChoice.value() === id,
      act: () => themeChoice.set(id),
    })),
  ].map(actionItem);
