import { isDeepStrictEqual } from "node:util";
import { listOf, type Mapping, mappingOf } from "./documents.ts";

// GitHub's own limit. GitLab's is lower.
const MAX_COMBINATIONS = 256;

export const productOf = (axes: Mapping) =>
  Object.entries(axes).reduce<Mapping[]>(
    (found, [name, values]) =>
      found
        .flatMap((one) =>
          listOf(values)
            .slice(0, MAX_COMBINATIONS)
            .map((value) => ({ ...one, [name]: value })),
        )
        .slice(0, MAX_COMBINATIONS),
    [{}],
  );

const agree = (one: Mapping, other: Mapping, names: string[]) =>
  names.every((name) => isDeepStrictEqual(one[name], other[name]));

/** The jobs of a GitHub matrix. An `include` adds to each combination that it does not contradict, or else stands alone. */
export function combinationsOf({ include, exclude, ...axes }: Mapping): Mapping[] {
  const excluded = listOf(exclude).map(mappingOf);
  const product = Object.keys(axes).length > 0 ? productOf(axes) : [];
  const kept = product.filter((one) => !excluded.some((other) => agree(one, other, Object.keys(other))));
  const alone = listOf(include)
    .slice(0, MAX_COMBINATIONS)
    .map(mappingOf)
    .filter((extra) => {
      const fitting = kept.filter((one) =>
        agree(
          one,
          extra,
          Object.keys(extra).filter((name) => name in axes),
        ),
      );
      for (const one of fitting) Object.assign(one, extra);
      return fitting.length === 0;
    });
  return kept.length + alone.length > 0 ? [...kept, ...alone] : [{}];
}
