import { isLoopbackName } from "../../shared/origin.ts";

const PROXY_VARIABLES = ["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY"];

type Init = Pick<RequestInit, "method" | "signal" | "redirect"> & {
  headers: Record<string, string>;
  body?: string;
};

async function loadProxied() {
  const { EnvHttpProxyAgent, fetch } = await import("undici");
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: proxyIn("http_proxy"),
    httpsProxy: proxyIn("https_proxy"),
  });
  // It is the library behind Node's own `fetch`, but declares its types anew.
  return (url: URL, init: Init) => fetch(url, { ...init, dispatcher }) as unknown as Promise<Response>;
}

/** curl and git take a proxy without a scheme for an HTTP one. */
function proxyIn(name: string) {
  const given = process.env[name] || process.env[name.toUpperCase()];
  if (!given) return "";
  const address = given.includes("://") ? given : `http://${given}`;
  // The value may hold a password, so it is not shown.
  if (!URL.canParse(address)) throw new Error(`${name.toUpperCase()} is not the address of a proxy`);
  return address;
}

let proxied: ReturnType<typeof loadProxied> | undefined;

/** `fetch`, through the proxy that the environment names, which Node's own ignores. */
export async function fetchByProxy(url: URL, init: Init) {
  if (isLoopbackName(url.hostname) || !PROXY_VARIABLES.some((name) => process.env[name]))
    return fetch(url, init);
  proxied ??= loadProxied();
  return (await proxied)(url, init);
}
