import { messageOf, parse } from "../../../shared/error.ts";
import {
  type CheckedFinding,
  type CheckedResearch,
  type Finding,
  Research,
  tally,
} from "../../../shared/finding.ts";
import { hasWords, holdsQuote, pageText } from "./page-text.ts";
import { fetchPage, PUBLIC_NETWORK } from "./public-page.ts";

const PAGES_AT_ONCE = 4;
const PAGE_MS = 15_000;

const pageOf = ({ url }: Finding) => url.replace(/#.*/s, "");

type Page = { text: string } | { failure: string };

function marked(finding: Finding, page: Page): CheckedFinding {
  if ("failure" in page) return { ...finding, mark: "unreachable", reason: page.failure };
  if (holdsQuote(page.text, finding.quote)) return { ...finding, mark: "found" };
  if (!hasWords(finding.quote)) return { ...finding, mark: "not-found", reason: "The quote is empty" };
  if (page.text !== "") return { ...finding, mark: "not-found" };
  return { ...finding, mark: "unreachable", reason: "The page shows no text without its scripts" };
}

/** Marks each finding by whether its quote is on its page. `input` is a `Research`, or only its list. */
export async function verifyQuotes(
  input: unknown,
  signal: AbortSignal,
  { network = PUBLIC_NETWORK, pageMs = PAGE_MS } = {},
): Promise<{ data: CheckedResearch; summary: string }> {
  const research = parse(
    Research,
    Array.isArray(input) ? { findings: input } : input,
    "The list of findings",
  );

  async function read(url: string): Promise<Page> {
    const timeout = AbortSignal.timeout(pageMs);
    const either = AbortSignal.any([signal, timeout]);
    try {
      return { text: await pageText(await fetchPage(url, either, network), either) };
    } catch (error) {
      signal.throwIfAborted();
      if (timeout.aborted) return { failure: `The page took more than ${pageMs / 1000} seconds` };
      // Node gives no message when each of a name's addresses has failed.
      return { failure: messageOf(error) || "The connection failed" };
    }
  }

  const findings: CheckedFinding[] = [];
  const waiting = new Set(research.findings.map(pageOf)).values();
  async function work() {
    for (const url of waiting) {
      const page = await read(url);
      for (const [at, finding] of research.findings.entries())
        if (pageOf(finding) === url) findings[at] = marked(finding, page);
    }
  }
  await Promise.all(Array.from({ length: PAGES_AT_ONCE }, work));
  return { data: { ...research, findings }, summary: tally(findings) };
}
