/** The path of a wave's page, for `project.href`. With a row, it opens there. */
export const wavePath = (wave: string, row?: string) =>
  `waves/${wave}${row === undefined ? "" : `?${new URLSearchParams({ row })}`}`;
