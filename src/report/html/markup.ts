/** HTML that is ready for the page. Any other value put into a template is text. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | null | undefined | Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

function toSource(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(toSource).join('');
  if (content === false || content === null || content === undefined) return '';
  return String(content).replace(/[&<>"']/g, (character) => ENTITIES[character]!);
}

export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.map((part, index) => part.replace(/\n\s+/g, '\n') + toSource(contents[index])).join(''));
}

/** Data for the page's script. With no `<` left in it, nothing can end the element early. */
export function jsonScript(id: string, value: unknown): Markup {
  return html`<script type="application/json" id="${id}">${new Markup(JSON.stringify(value).replaceAll('<', '\\u003c'))}</script>`;
}

// As in Markdown, code that holds a backtick is quoted with two.
const QUOTED_CODE = /(?<=^|[\s(])(`` .+? ``|`[^`]+`)(?=$|[\s.,:;)])/;

/** Words and quoted code in turn. A stray backtick keeps the sentence whole, so that none is lost. */
export function splitProse(text: string): string[] {
  const parts = text.split(QUOTED_CODE);
  if (parts.some((part, index) => index % 2 === 0 && part.includes('`'))) return [text];
  return parts.map((part) => (part.startsWith('``') ? part.slice(3, -3) : part.replaceAll('`', '')));
}

export function prose(text: string): Content {
  return splitProse(text).map((part, index) =>
    index % 2 === 1 ? html`<code class="quoted">${part}</code>` : keepIdsWhole(part),
  );
}

function keepIdsWhole(words: string): Content {
  return words
    .split(/(AF-\d{3})/)
    .map((part, index) => (index % 2 === 1 ? html`<span class="whole">${part}</span>` : part));
}
