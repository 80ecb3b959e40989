/** Names one request in the routes. */
export type OnRequest = { param: { project: string; id: string } };
