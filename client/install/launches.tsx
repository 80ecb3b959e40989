import { Navigate, type RouteSectionProps, useNavigate } from "@solidjs/router";
import { createEffect, createSignal, on, onMount } from "solid-js";
import { pairWithLink } from "../api/pairing.ts";
import { useProject } from "../api/project.ts";
import { addressOf } from "../attention/items.ts";
import { openLaunch } from "../launch/LaunchDialog.tsx";
import { openNewWork } from "../new-work/NewWork.tsx";
import { mended } from "../shell/mend-address.ts";
import { lastProject } from "../shell/ProjectFrame.tsx";
import type { APP_SHORTCUTS } from "./manifest.ts";

declare global {
  interface Window {
    launchQueue?: { setConsumer(consume: (launch: { targetURL?: string }) => void): void };
  }
}

// A launch that finds the app's window open only focuses it, and leaves the address to the page.
const [launched, setLaunched] = createSignal<URL>();
// Those that are already queued come at once, and are what opened this page.
let isListening = false;
window.launchQueue?.setConsumer(({ targetURL }) => {
  if (!isListening || !targetURL) return;
  const url = new URL(targetURL);
  if (url.hash.startsWith("#pair=")) void pairWithLink(url.hash);
  setLaunched(url);
});
isListening = true;

const inLastProject = (path: string) => (lastProject.value() ? `/p/${lastProject.value()}${path}` : "/open");

export function FollowLaunches(props: RouteSectionProps) {
  const navigate = useNavigate();
  function follow(url: URL | undefined) {
    if (!url) return;
    const { pathname, search, hash } = url;
    // The app's icon, and a link to the project in sight, ask for no other place.
    if (pathname === "/" || (!search && location.pathname.startsWith(`${pathname}/`))) return;
    if (pathname.startsWith("/go/")) navigate(inLastProject(pathname));
    else navigate(mended(pathname) + search + (hash.startsWith("#pair=") ? "" : mended(hash)));
  }
  createEffect(on(launched, follow, { defer: true }));
  return <>{props.children}</>;
}

export const ToLastProject = (props: RouteSectionProps) => (
  <Navigate href={inLastProject(props.location.pathname)} />
);

export function AppShortcut(props: RouteSectionProps) {
  const project = useProject();
  const [mostUrgent] = project.attention;
  const wall = project.href("wall");
  const places: Record<keyof typeof APP_SHORTCUTS, { href: string; open?(): void }> = {
    "needs-you": { href: mostUrgent ? addressOf(mostUrgent) : wall },
    board: { href: project.href("board") },
    "new-agent": { href: wall, open: openLaunch },
    "new-work": { href: wall, open: openNewWork },
  };
  const place = Object.entries(places).find(([name]) => name === props.params.place)?.[1];
  onMount(() => place?.open?.());
  return <Navigate href={place?.href ?? wall} />;
}
