/** The usual size of a project, and the largest that Muster is tested at. */
export const SIZES = {
  usual: { tickets: 1000, items: 20, agents: 6, steps: 5, textKb: 5, pastRuns: 50, pastAgents: 50 },
  // Half a year of ten runs and ten lone agents a day.
  tested: {
    tickets: 100_000,
    items: 500,
    agents: 64,
    steps: 50,
    textKb: 500,
    pastRuns: 1800,
    pastAgents: 1800,
  },
};

export type SizeName = keyof typeof SIZES;
export type Size = (typeof SIZES)[SizeName];
