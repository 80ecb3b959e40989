/**
 * How the service worker opens a page: the server's, so that it is never an old one, or else the saved copy, which
 * then says how to start the server. Workbox copies this function's text, so it can use nothing from outside.
 */
export async function pageOrItsCopy({ request }: { request: Request }) {
  const answerWithinMs = 4000;
  const fresh = await fetch(request, { signal: AbortSignal.timeout(answerWithinMs) }).catch(() => undefined);
  // A proxy answers in the place of a server that is down, and an update takes the page away for a moment.
  if (fresh && fresh.status < 500 && fresh.status !== 404) return fresh;
  return (await caches.match("/index.html", { ignoreSearch: true })) ?? fresh ?? Response.error();
}
