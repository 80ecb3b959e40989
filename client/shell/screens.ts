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
};
