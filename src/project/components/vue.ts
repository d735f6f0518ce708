import type { Span } from '../../model/source.js';
import type { ComponentParts, MarkupExpression, Unread } from './component.js';

interface Located {
  loc: { start: { offset: number }; end: { offset: number } };
}

interface VueNode extends Located {
  type: number;
  content?: string | Located;
  props?: { type: number; name: string; exp?: Located; value?: Located }[];
  children?: VueNode[];
}

interface Block extends Located {
  lang?: string;
  src?: string;
  ast?: VueNode;
}

interface Compiler {
  version?: string;
  parse(
    text: string,
    options: object,
  ): {
    errors: Error[];
    descriptor: Record<'template' | 'script' | 'scriptSetup', Block | null> & { styles: Block[] };
  };
}

const [TEXT, COMMENT, INTERPOLATION, DIRECTIVE] = [2, 3, 5, 7];
const CONDITIONS = ['if', 'else-if', 'show'];
/** These hold a pattern or a place to assign to. */
const NO_VALUES = ['slot', 'model'];
const LOOP_ALIAS = /^[^]*?\s(?:in|of)\s+/;

const spanOf = ({ loc }: Located): Span => ({ start: loc.start.offset, end: loc.end.offset });

export function readVue(compiler: Compiler, text: string): ComponentParts | Unread {
  if (!compiler.version?.startsWith('3.')) return { why: 'only components of Vue 3 are analysed' };
  const { errors, descriptor } = compiler.parse(text, { sourceMap: false });
  if (errors[0]) throw errors[0];
  const { template, script, scriptSetup, styles } = descriptor;
  if (template?.src || script?.src) return { why: 'a block with `src` is not analysed' };
  if (template?.lang && template.lang !== 'html') return { why: `a template in ${template.lang} is not analysed` };
  const written = (scriptSetup ?? script)?.lang;
  const lang = (['js', 'jsx', 'ts', 'tsx'] as const).find((each) => each === (written ?? 'js'));
  if (!lang) return { why: `a script in ${written} is not analysed` };

  const expressions: MarkupExpression[] = [];
  const comments: ComponentParts['comments'] = [];
  const attributes: ComponentParts['attributes'] = [];
  const isShown = ({ type, content }: VueNode): boolean =>
    type !== COMMENT && (type !== TEXT || /\S/.test(`${content}`));
  const visit = (node: VueNode, index: number, siblings: VueNode[]): void => {
    const next = node.type === COMMENT ? siblings.slice(index).find(isShown) : undefined;
    if (next) comments.push({ ...spanOf(node), about: spanOf(next) });
    if (node.type === INTERPOLATION)
      expressions.push({ ...spanOf(node.content as Located), use: 'value', endsAt: '}}' });
    for (const { type, name, exp, value } of node.props ?? []) {
      if (value) attributes.push({ ...spanOf(value), name });
      if (type !== DIRECTIVE || !exp || NO_VALUES.includes(name)) continue;
      const { start, end } = spanOf(exp);
      const endsAt = /^\s*(["'])/.exec(text.slice(end, end + 200))?.[1];
      const alias = name === 'for' ? (LOOP_ALIAS.exec(text.slice(start, end))?.[0] ?? '') : '';
      const use = CONDITIONS.includes(name) ? 'condition' : name === 'on' ? 'handler' : 'value';
      if (endsAt) expressions.push({ start: start + alias.length, end, use, endsAt });
    }
    node.children?.forEach(visit);
  };
  template?.ast?.children?.forEach(visit);

  const shown = template?.ast?.children?.filter(isShown) ?? [];
  const withTags = (block: Block): Span => ({
    start: text.lastIndexOf(styles.includes(block) ? '<style' : '<script', block.loc.start.offset),
    end: text.indexOf('>', block.loc.end.offset) + 1,
  });
  const scripts = [script, scriptSetup].filter((block) => block !== null);
  return {
    ...{ framework: 'vue', lang, expressions, attributes, comments },
    moduleTag: written ? `<script lang="${written}">` : '<script>',
    scripts: scripts.map((block) => ({ ...spanOf(block), isPerInstance: block === scriptSetup })),
    blocks: [...scripts, ...styles].map(withTags),
    markup: shown[0] ? { start: spanOf(shown[0]).start, end: spanOf(shown.at(-1)!).end } : null,
  };
}
