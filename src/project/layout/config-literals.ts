import jsTokens from 'js-tokens';

/** Reads the literal parts of a config file without running it. A value is the list of its tokens. */
export type Tokens = string[];

const OPENS = /^[([{]$/;
const CLOSES = /^[)\]}]$/;

export function tokensOf(text: string): Tokens {
  return Array.from(jsTokens(text))
    .filter(({ type }) => !/WhiteSpace|LineTerminator|Comment/.test(type))
    .map(({ value }) => value);
}

/** The value of each property with this name, at any depth. */
export function valuesNamed(tokens: Tokens, name: string): Tokens[] {
  return tokens.flatMap((token, at) =>
    tokens[at + 1] === ':' && (textOf(token) ?? token) === name ? itemsOf(tokens.slice(at + 1)).slice(0, 1) : [],
  );
}

/** The comma-separated parts after the first token, which is usually an opening bracket. */
export function itemsOf(tokens: Tokens): Tokens[] {
  const items: Tokens[] = [[]];
  let depth = 0;
  for (const token of tokens.slice(1)) {
    if (OPENS.test(token)) depth += 1;
    if (CLOSES.test(token) && --depth < 0) break;
    if (token === ',' && depth === 0) items.push([]);
    else items.at(-1)?.push(token);
  }
  return items.filter((item) => item.length > 0);
}

/** The properties of an object literal. */
export function propertiesOf(tokens: Tokens): Map<string, Tokens> {
  const items = tokens[0] === '{' ? itemsOf(tokens).filter((item) => item[1] === ':') : [];
  return new Map(items.map(([key, , ...value]) => [textOf(key!) ?? key!, value]));
}

/** The strings in a value, and the fixed parts of its templates. */
export function textsOf(tokens: Tokens = []): string[] {
  return tokens.flatMap((token) => textOf(token) ?? []);
}

function textOf(token: string): string | undefined {
  return /^['"`}]([\s\S]*?)(['"`]|\$\{)$/.exec(token)?.[1]?.replace(/\\(.)/g, '$1');
}
