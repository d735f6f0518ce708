import { isPrimitive, type Composite, type Primitive, type Value } from './scenario.js';

export interface PrintStyle {
  quote: '"' | "'";
  indent: string;
  /** `{ a: 1 }` rather than `{a: 1}`. */
  bracketSpacing: boolean;
  /** Write dates by their local parts rather than in UTC. */
  localDates: boolean;
}

export const PLAIN_STYLE: PrintStyle = { quote: "'", indent: '  ', bracketSpacing: true, localDates: false };

/** Source text that is laid out on one line when it fits, and one item a line otherwise. */
export type Doc = string | { open: string; items: Doc[]; close: string; padded?: boolean };

const WIDTH = 100;
const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\' };

export function quoted(text: string, preferred: string): string {
  const other = preferred === '"' ? "'" : '"';
  const quote = text.includes(preferred) && !text.includes(other) ? other : preferred;
  // Control, invisible and unpaired characters would not survive an editor.
  const body = text.replace(
    /[\\\p{C}\p{Zl}\p{Zp}]|(?! )\p{Zs}/gu,
    (char) => ESCAPES[char] ?? `\\u{${char.codePointAt(0)!.toString(16)}}`,
  );
  return quote + body.replaceAll(quote, `\\${quote}`) + quote;
}

export const isIdentifier = (text: string): boolean => /^[A-Za-z_$][\w$]*$/.test(text);

export function accessText(path: (string | number)[], quote: string): string {
  return path
    .map((key) => (typeof key === 'number' ? `[${key}]` : isIdentifier(key) ? `.${key}` : `[${quoted(key, quote)}]`))
    .join('');
}

export function wrap(before: string, doc: Doc, after = ''): Doc {
  return typeof doc === 'string' ? before + doc + after : { ...doc, open: before + doc.open, close: doc.close + after };
}

/** A call. A lone array or object keeps its brackets next to the parentheses. */
export function callDoc(callee: string, args: Doc[]): Doc {
  const [only] = args;
  if (args.length === 1 && typeof only === 'object' && /^[[{]$/.test(only.open)) return wrap(`${callee}(`, only, ')');
  return { open: `${callee}(`, items: args, close: ')' };
}

/** `special` may take over any part, such as a reference to a variable. */
export function valueDoc(value: Value, style: PrintStyle, special?: (part: Value) => Doc | undefined): Doc {
  const taken = special?.(value);
  if (taken !== undefined) return taken;
  if (isPrimitive(value)) return primitiveText(value, style.quote);
  switch (value.kind) {
    case 'date':
      return dateText(new Date(value.time), style);
    case 'function':
      return value.source;
    case 'ref':
      return `${value.root}${accessText(value.path, style.quote)}`;
    case 'opaque':
      return `[${value.name}]`;
    case 'unknown':
      return '…';
    default:
      return compositeDoc(
        value,
        value.items.map((item) => valueDoc(item, style, special)),
        style,
      );
  }
}

function compositeDoc(value: Composite, items: Doc[], style: PrintStyle): Doc {
  if (value.kind === 'array') return { open: '[', items, close: ']' };
  if (value.kind === 'new')
    return callDoc(
      value.name === 'Buffer' ? 'Buffer.from' : `new ${value.name}`,
      flat(items[0] ?? '') === '[]' && value.name !== 'Buffer' ? [] : items,
    );
  if (value.kind === 'spy')
    return flat(items[0]!).startsWith('{') ? wrap('() => (', items[0]!, ')') : wrap('() => ', items[0]!);
  // Written plainly, `__proto__` would set the prototype.
  const keyText = (key: string): string =>
    key === '__proto__' ? `[${quoted(key, style.quote)}]` : isIdentifier(key) ? key : quoted(key, style.quote);
  const fields = items.map((item, index) => {
    const key = keyText(value.keys![index]!);
    return item === key && isIdentifier(key) && !isPrimitive(value.items[index]) ? key : wrap(`${key}: `, item);
  });
  return {
    open: value.kind === 'instance' ? `${value.name} {` : '{',
    items: fields,
    close: '}',
    padded: style.bracketSpacing,
  };
}

function primitiveText(value: Primitive, quote: string): string {
  if (typeof value === 'string') return quoted(value, quote);
  return typeof value === 'bigint' ? `${value}n` : Object.is(value, -0) ? '-0' : String(value);
}

function dateText(date: Date, style: PrintStyle): string {
  if (Number.isNaN(date.getTime())) return 'new Date(NaN)';
  // The constructor reads years below 100 as 19xx.
  if (!style.localDates || date.getFullYear() < 100) return `new Date(${quoted(date.toISOString(), style.quote)})`;
  const parts = [
    date.getFullYear(),
    date.getMonth(),
    date.getDate(),
    date.getHours(),
    date.getMinutes(),
    date.getSeconds(),
    date.getMilliseconds(),
  ];
  while (parts.length > 3 && parts.at(-1) === 0) parts.pop();
  return `new Date(${parts.join(', ')})`;
}

export function flat(doc: Doc): string {
  if (typeof doc === 'string') return doc;
  const pad = doc.padded && doc.items.length > 0 ? ' ' : '';
  return doc.open + pad + doc.items.map(flat).join(', ') + pad + doc.close;
}

export function linesOf(doc: Doc, indent: string, depth: number): string[] {
  const margin = indent.repeat(depth);
  const line = margin + flat(doc);
  if (typeof doc === 'string' || doc.items.length === 0 || line.length <= WIDTH) return [line];
  return [
    margin + doc.open,
    ...doc.items.flatMap((item) => linesOf(wrap('', item, ','), indent, depth + 1)),
    margin + doc.close,
  ];
}

/** The value on one line. */
export function show(value: Value): string {
  return flat(valueDoc(value, PLAIN_STYLE));
}
