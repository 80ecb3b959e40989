// A page and its server must come from one build. The build's id is a hash of index.html, which names every
// script by the hash of its content.

/** The name of the `meta` element in index.html, and of the header that a page sends it in. */
export const BUILD_NAME = "muster-build";

/** A browser cannot set headers on a WebSocket. */
export const BUILD_PARAMETER = "build";

export const MISMATCH_STATUS = 412;

/** Which of the two is out of date. */
export type Mismatch = "old-page" | "old-server";
