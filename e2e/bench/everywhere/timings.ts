import { groupBy } from "../../../shared/collections.ts";
import { quantile } from "../statistics.ts";
import { markdownTable, shown, verdict } from "../table.ts";
import type { SizeName } from "./sizes.ts";

export type Sample = { name: string; column: string; value: number };

/** How one part of the benchmark is asked to run. */
export type Wanted = { only: RegExp; rounds: number };

type Line = { name: string; figures: (number | undefined)[] };

const quantileIfAny = (values: number[], share: number) =>
  values.length > 0 ? quantile(values, share) : undefined;

/** A line for each name, with the median of each column at each size. `folds` sums up those that meet the goal. */
export function tableOfSizes(
  title: string,
  measured: [SizeName, Sample[]][],
  goalMs: number,
  folds: boolean,
) {
  const samples = measured.flatMap(([size, own]) =>
    own.map((sample) => ({ ...sample, head: `${sample.column}, ${size}` })),
  );
  const heads = [...new Set(samples.map(({ head }) => head))];
  const lines = [...groupBy(samples, ({ name }) => name)].map(([name, own]): Line => {
    const valuesUnder = (head: string) => own.flatMap((sample) => (sample.head === head ? sample.value : []));
    return { name, figures: heads.map((head) => quantileIfAny(valuesUnder(head), 0.5)) };
  });

  const isMet = ({ figures }: Line) => figures.every((figure = 0) => figure < goalMs);
  const met = lines.filter(isMet);
  const across = (name: string, share: number): Line => ({
    name,
    figures: heads.map((_, at) =>
      quantileIfAny(
        met.flatMap(({ figures }) => figures[at] ?? []),
        share,
      ),
    ),
  });
  const listed = folds
    ? [
        across(`The median of ${met.length} that meet the goal`, 0.5),
        across("… the slowest", 1),
        ...lines.filter((line) => !isMet(line)),
      ]
    : lines;
  return markdownTable(
    [title, ...heads, `< ${goalMs}`],
    listed.map((line) => [line.name, ...line.figures.map(shown), verdict(isMet(line))]),
  );
}
