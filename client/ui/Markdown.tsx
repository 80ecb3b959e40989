import DOMPurify from "dompurify";
import MarkdownIt from "markdown-it";

// An image would be fetched just by looking at the text.
const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true }).disable("image");

/** Turns the `[ ]` or `[x]` that begins a list item into a box. */
function showTask(item: HTMLLIElement) {
  const text = (item.querySelector(":scope > p") ?? item).firstChild;
  if (!(text instanceof Text)) return;
  const [mark] = /^\[[ x]\] /i.exec(text.data) ?? [];
  if (!mark) return;
  text.deleteData(0, mark.length);
  text.before(
    Object.assign(document.createElement("input"), {
      type: "checkbox",
      checked: mark !== "[ ] ",
      disabled: true,
    }),
  );
  item.classList.add("task");
}

/** A link into the open project stays in this tab, also if it was written under another host or port. */
function pathInApp({ pathname, search, protocol }: HTMLAnchorElement) {
  const project = /^\/p\/[^/]+\//.exec(location.pathname)?.[0];
  return project && protocol.startsWith("http") && pathname.startsWith(project)
    ? pathname + search
    : undefined;
}

function toNodes(text: string) {
  const nodes = DOMPurify.sanitize(markdown.render(text), {
    RETURN_DOM_FRAGMENT: true,
    ALLOWED_URI_REGEXP: /^(https?|mailto):/i,
  });
  for (const link of nodes?.querySelectorAll("a") ?? []) {
    const path = pathInApp(link);
    if (path) link.href = path;
    else Object.assign(link, { target: "_blank", rel: "noreferrer" });
  }
  for (const item of nodes?.querySelectorAll("li") ?? []) showTask(item);
  return [...(nodes?.childNodes ?? [])];
}

export const Markdown = (props: { text: string }) => <div class="markdown">{toNodes(props.text)}</div>;
