export const WorktreeSettings = () => null;
