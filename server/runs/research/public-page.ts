import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { get as getHttp, type IncomingMessage } from "node:http";
import { get as getHttps } from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import ipaddr from "ipaddr.js";
import { version } from "../../../package.json";
import { webAddress } from "../../../shared/web-address.ts";

const MAX_REDIRECTS = 5;
const MAX_PAGE_MB = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const TEXT_TYPE = /^(text\/|application\/([\w.-]+\+)?(json|xml)\b)/i;
const HEADERS = {
  "user-agent": `Muster/${version} (checks quotes)`,
  accept: "text/html, text/*;q=0.9, */*;q=0.1",
  "accept-encoding": "gzip",
};
// The rest of IPv6 has no name in the classifier, but is not routed either.
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

export function isPublicAddress(text: string) {
  if (isIP(text) === 0 || !ipaddr.isValid(text)) return false;
  const address = ipaddr.parse(text);
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(GLOBAL_IPV6));
}

export type Network = { allows(address: string): boolean; resolve(name: string): Promise<string[]> };

export const PUBLIC_NETWORK: Network = {
  allows: isPublicAddress,
  resolve: async (name) => (await lookup(name, { all: true })).map(({ address }) => address),
};

const notPublic = (host: string) => new Error(`${host} is not a public address, so Muster did not fetch it`);

/** The socket connects to the very addresses that were checked, so a name cannot change its answer in between. */
const guardedLookup =
  (network: Network): LookupFunction =>
  (name, options, answer) =>
    network.resolve(name).then(
      (addresses) => {
        const all = addresses.map((address) => ({ address, family: isIP(address) }));
        if (!all[0] || !addresses.every(network.allows)) answer(notPublic(name), []);
        else if (options.all) answer(null, all);
        else answer(null, all[0].address, all[0].family);
      },
      (cause) => answer(new Error(`The name ${name} could not be resolved`, { cause }), []),
    );

async function request(url: URL | undefined, signal: AbortSignal, network: Network) {
  if (!url) throw new Error("It is not an http or https address");
  if (url.username || url.password)
    throw new Error("Muster sends no credentials, and the address holds some");
  // Node looks up no literal address. `URL` has already brought each spelling of one to its plain form.
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (isIP(host) && !network.allows(host)) throw notPublic(host);
  // Without a shared agent, no proxy and no earlier socket takes the request past the lookup.
  const options = { signal, headers: HEADERS, agent: false, lookup: guardedLookup(network) };
  const sent = (url.protocol === "https:" ? getHttps : getHttp)(url, options);
  // A later error also ends the response, and is reported from there.
  const [response] = await once(
    sent.on("error", () => {}),
    "response",
    { signal },
  );
  return response as IncomingMessage;
}

async function readBody(response: IncomingMessage) {
  const { "content-type": type = "text/html", "content-encoding": encoding = "identity" } = response.headers;
  if (response.statusCode !== 200) throw new Error(`The server answered with status ${response.statusCode}`);
  if (!TEXT_TYPE.test(type)) throw new Error(`Muster reads only text, and the page is ${type.slice(0, 60)}`);
  if (!/^(identity|gzip)$/i.test(encoding))
    throw new Error("The page is packed in a way that was not asked for");
  const body: Readable = /gzip/i.test(encoding) ? pipeline(response, createGunzip(), () => {}) : response;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_PAGE_MB * 2 ** 20) throw new Error(`The page is over the limit of ${MAX_PAGE_MB} MB`);
    chunks.push(chunk);
  }
  return { type, bytes: Buffer.concat(chunks) };
}

/** Fetches a page that an agent has named, with no cookies or credentials. An error says why not, for a person. */
export async function fetchPage(address: string, signal: AbortSignal, network: Network) {
  let url = webAddress(address);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await request(url, signal, network);
    try {
      const { location } = response.headers;
      if (!location || !REDIRECTS.includes(response.statusCode ?? 0)) return await readBody(response);
      url = webAddress(location, url);
    } finally {
      response.destroy();
    }
  }
  throw new Error(`It redirects more than ${MAX_REDIRECTS} times`);
}
