export const Worktrees = () => null;
