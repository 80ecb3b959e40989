/** What closing a wave writes down. */
export type CarryOver = { at: number };
