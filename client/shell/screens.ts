import { useLocation } from "@solidjs/router";

/** A project's screens, by their paths, in the order of the header. */
export const SCREENS = {
  wall: "Wall",
  board: "Board",
  intake: "Intake",
  waves: "Waves",
  combos: "Combos",
  runs: "Runs",
  review: "Review",
  worktrees: "Worktrees",
  usage: "Usage",
  settings: "Settings",
};
export type Screen = keyof typeof SCREENS;

/** The screen in the address, whatever is open in it. Empty at the project's start. */
export function useScreen() {
  const location = useLocation();
  return () => location.pathname.split("/")[3] ?? "";
}
