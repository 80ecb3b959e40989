import { expect, test } from "vitest";
import { parseOrigin } from "./origin.ts";

test.for([
  [" HTTPS://Muster.Example.com:443/ ", "https://muster.example.com"],
  ["https://192.0.2.7:8443", "https://192.0.2.7:8443"],
  ["https://größe.example", "https://xn--gre-6ka8i.example"],
  ["http://localhost:4871", "http://localhost:4871"],
  ["http://work.localhost:4871", "http://work.localhost:4871"],
  ["http://[::1]:4871", "http://[::1]:4871"],
  ["http://127.1:4871", "http://127.0.0.1:4871"],
])("%s is the origin %s", ([typed, origin]) => expect(parseOrigin(typed)).toBe(origin));

test.for([
  ["", "is not an origin"],
  ["muster.example.com", "is not an origin"],
  ["localhost:4871", "is not an origin"],
  ["wss://muster.example.com", "is not an origin"],
  ["https://muster.example.com:99999", "is not an origin"],
  ["https://*.example.com", "without a wildcard"],
  ["https://example.com/muster", "such as https://example.com."],
  ["https://me:secret@example.com", "more than a scheme"],
  ["https://example.com/#pair=abc", "more than a scheme"],
  ["http://muster.example.com", "unencrypted"],
  ["http://192.0.2.7:4870", "unencrypted"],
  ["http://localhost.example.com", "unencrypted"],
  ["http://127.0.0.1.example.com", "unencrypted"],
  ["http://notlocalhost", "unencrypted"],
  [`https://${"a".repeat(300)}`, "over the limit"],
])("%s is refused", ([typed, why]) => expect(() => parseOrigin(typed)).toThrow(why));
