/** The address, within a project, of the wall with this agent's tile in front. */
export const tilePath = (agent: string | null | undefined) => `wall?agent=${agent ?? ""}`;
