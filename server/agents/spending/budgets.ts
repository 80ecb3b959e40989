import type { Settings } from "../../../shared/settings.ts";
import { mostSpent, type Usage, WARNING_SHARE } from "../../../shared/usage.ts";

/** The budget that is nearest its end, once that is worth saying. */
export function budgetStanding({ agentBudget, dayBudget }: Settings, own: Usage, today: Usage) {
  const [nearest] = [
    { ...mostSpent(agentBudget, own), whose: "its" },
    { ...mostSpent(dayBudget, today), whose: "today's" },
  ].sort((a, b) => b.share - a.share);
  if (!nearest || nearest.share < WARNING_SHARE) return undefined;
  const budget = `${nearest.whose} budget of ${nearest.of}`;
  return nearest.share >= 1
    ? { isSpent: true, words: `Has reached ${budget}` }
    : { isSpent: false, words: `Has used ${WARNING_SHARE * 100}% of ${budget}` };
}
