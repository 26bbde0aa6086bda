import type { Token } from "markdown-it";
import { type ComponentChild, h } from "preact";
import { useMemo } from "preact/hooks";
import { Icon } from "./Icon";
import { later } from "./later";

const library = later(() => import("./parser"));

/** Past this, text is shown as it is: parsing it would hold up the page. */
const longest = 200_000;

/** Past this depth, emphasis adds no element: each level is a level of recursion for whoever draws it. */
const deepest = 40;

/** Turns the [ ] or [x] at the start of a task into a box. */
function inline([first, ...rest]: Token[]): ComponentChild {
  const [, mark, text] = (first?.type === "text" && first.content.match(/^\[([ xX])\](?: |$)(.*)/)) || [];
  if (!mark) return build(first ? [first, ...rest] : []);
  const done = mark !== " ";
  return [
    <span key="box" class="task" role="img" aria-label={done ? "Done:" : "To do:"}>
      {done && <Icon name="check" />}
    </span>,
    text,
    build(rest),
  ];
}

function leaf(token: Token): ComponentChild {
  switch (token.type) {
    case "inline":
      return inline(token.children ?? []);
    case "code_inline":
      return <code>{token.content}</code>;
    case "fence":
    case "code_block":
      return <pre>{token.content}</pre>;
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    default:
      return token.content;
  }
}

function element(open: Token, children: ComponentChild[]): ComponentChild {
  if (open.hidden) return children;
  if (open.tag === "a") return h("a", { href: String(open.attrGet("href")), target: "_blank", rel: "noreferrer" }, children);
  if (open.tag === "ol") return h("ol", { start: Number(open.attrGet("start") ?? 1) }, children);
  // The keyboard must be able to scroll a wide one.
  if (open.tag === "table") return h("table", { tabIndex: 0 }, children);
  // An issue's headings come below the page's own.
  return h(/^h\d$/.test(open.tag) ? (open.tag > "h2" ? "h4" : "h3") : open.tag, null, children);
}

/** Makes elements from tokens. No HTML is ever made or parsed, so text cannot become markup. */
function build(tokens: Token[]): ComponentChild[] {
  const top: ComponentChild[] = [];
  const stack: { open: Token; children: ComponentChild[] }[] = [];
  let depth = 0;
  for (const token of tokens) {
    depth += token.nesting;
    if (token.nesting && Math.max(depth, depth - token.nesting) > deepest) continue;
    if (token.nesting === 1) {
      stack.push({ open: token, children: [] });
      continue;
    }
    const ended = token.nesting === -1 ? stack.pop() : undefined;
    (stack.at(-1)?.children ?? top).push(ended ? element(ended.open, ended.children) : leaf(token));
  }
  return top;
}

export function Markdown({ text }: { text: string }) {
  const parser = library()?.parser;
  const content = useMemo(
    () => (parser && text.length <= longest ? build(parser.parse(text, {})) : <p class="plain">{text}</p>),
    [text, parser],
  );
  return <div class="markdown">{content}</div>;
}
