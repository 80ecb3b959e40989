import { MusterError } from "./error.ts";
import { headline } from "./text.ts";

const MAX_CHARS = 300;

/** Whether a browser takes this name for its own machine. */
export const isLoopbackName = (hostname: string) =>
  /^(127(\.\d+){3}|\[::1\]|([^.]+\.)*localhost)$/.test(hostname);

/** An address as a person typed it, in the form that a browser sends as `Origin`. */
export function parseOrigin(typed: string) {
  const text = typed.trim();
  const refuse = (why: string) => new MusterError("invalid", `"${headline(text, 80)}" ${why}`);
  if (text.length > MAX_CHARS) throw refuse(`is over the limit of ${MAX_CHARS} characters.`);
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) && new URL(text);
  if (!url || url.port === "0")
    throw refuse("is not an origin. Give one such as https://muster.example.com or http://localhost:4871.");
  if (!/^(\[[\da-f:]+\]|[\w-]+(\.[\w-]+)*)$/.test(url.hostname))
    throw refuse("does not name one host. Give the exact name, without a wildcard.");
  if (url.href !== `${url.origin}/`)
    throw refuse(`is more than a scheme, host and port. Muster needs a whole origin, such as ${url.origin}.`);
  if (url.protocol === "http:" && !isLoopbackName(url.hostname))
    throw refuse(
      "would send your token and your terminals unencrypted. Use https through a proxy, or an SSH tunnel to localhost.",
    );
  return url.origin;
}
