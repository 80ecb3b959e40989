import type { Budget } from "./settings.ts";

/** Null is unknown, which is never shown as zero. */
export type Usage = {
  tokens: number | null;
  dollars: number | null;
  /** The cost was worked out from a price list, not billed. */
  isEstimate: boolean;
  /** Some of the agents in a sum recorded no tokens, or no cost. */
  lacksTokens: boolean;
  lacksDollars: boolean;
  workMs: number;
};

export type UsageReport = {
  /** Today, in every open project. */
  today: Usage;
  days: (Usage & { day: string })[];
  tickets: (Usage & { ticket: string; title: string })[];
  agents: (Usage & { agent: string; name: string })[];
};

export const NO_USAGE: Usage = {
  tokens: null,
  dollars: null,
  isEstimate: false,
  lacksTokens: false,
  lacksDollars: false,
  workMs: 0,
};

const plus = (a: number | null, b: number | null) => (a === null && b === null ? null : (a ?? 0) + (b ?? 0));

export const addUsage = (a: Usage, b: Usage): Usage => ({
  tokens: plus(a.tokens, b.tokens),
  dollars: plus(a.dollars, b.dollars),
  isEstimate: a.isEstimate || b.isEstimate,
  lacksTokens: a.lacksTokens || b.lacksTokens,
  lacksDollars: a.lacksDollars || b.lacksDollars,
  workMs: a.workMs + b.workMs,
});

// Making one is slow, so it is made once, and only by a command that needs it.
let compactFormat: Intl.NumberFormat | undefined;
function compact(count: number) {
  compactFormat ??= new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
  return compactFormat.format(count);
}

const money = (dollars: number) => (dollars > 0 && dollars < 0.005 ? "<$0.01" : `$${dollars.toFixed(2)}`);

export const describeTokens = ({ tokens, lacksTokens }: Usage) =>
  tokens === null ? "tokens unknown" : `${compact(tokens)}${lacksTokens ? "+" : ""} tokens`;

export const describeCost = ({ dollars, isEstimate, lacksDollars }: Usage) =>
  dollars === null
    ? "cost unknown"
    : `${money(dollars)}${lacksDollars ? "+" : ""}${isEstimate ? " est." : ""}`;

export const describeUsage = (usage: Usage) =>
  usage.tokens === null && usage.dollars === null
    ? "usage unknown"
    : `${describeTokens(usage)} · ${describeCost(usage)}`;

export const describeWork = ({ workMs }: Usage) =>
  workMs < 60_000 ? `${Math.round(workMs / 1000)} s` : `${Math.round(workMs / 60_000)} min`;

export const WARNING_SHARE = 0.8;

/** The part of a budget that is furthest spent. What is unknown spends nothing. */
export function mostSpent({ tokens, dollars, minutes }: Budget, usage: Usage) {
  const parts = [
    tokens && { share: (usage.tokens ?? 0) / tokens, of: `${compact(tokens)} tokens` },
    dollars && { share: (usage.dollars ?? 0) / dollars, of: money(dollars) },
    minutes && { share: usage.workMs / 60_000 / minutes, of: `${minutes} min` },
  ];
  return parts.flatMap((part) => part || []).sort((a, b) => b.share - a.share)[0] ?? { share: 0, of: "" };
}
