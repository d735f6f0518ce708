import { SyntaxKind } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { spanOf } from '../src/syntax/source/nodes.js';

/** An escape, a class, the opening of a group, or one character. */
const TOKEN = /\\.|\[(?:\\.|[^\]])*\]|\((?:\?(?:<?[=!]|<[^>]+>|[ims-]*:))?|[^]/g;
const CAPTURES = /^\((\?<.+>)?$/;
/** What a pattern must hold for each flag to make a difference. */
const FLAG_MATTERS: Record<string, RegExp> = { g: /./, i: /\p{L}|-/u, m: /[$^]/, s: /\./ };
const MOST_ALTERNATIVES = 6;

/** The pattern without each alternative in turn. One that holds a group stays, since the groups are numbered. */
function withoutAlternatives(pattern: string): string[] {
  const open: number[][] = [[0]];
  const found: string[] = [];
  const close = (starts: number[], end: number): void => {
    for (const [index, start] of starts.length > 1 && starts.length <= MOST_ALTERNATIVES ? starts.entries() : []) {
      const [from, to] = index + 1 < starts.length ? [start, starts[index + 1]!] : [start - 1, end];
      const tokens = pattern.slice(from, to).match(TOKEN) ?? [];
      if (!tokens.some((token) => CAPTURES.test(token))) found.push(pattern.slice(0, from) + pattern.slice(to));
    }
  };
  for (const { 0: token, index } of pattern.matchAll(TOKEN)) {
    if (token.startsWith('(')) open.push([index + token.length]);
    if (token === '|') open.at(-1)!.push(index + 1);
    if (token === ')' && open.length > 1) close(open.pop()!, index);
  }
  close(open[0]!, pattern.length);
  return found.filter((each) => each !== '');
}

/** `/a|b/gi` loses an alternative, or the flag `g`, `i`, `m` or `s`. */
export const narrowRegex: Mutator = {
  name: 'narrow-regex',
  family: 'other',
  kinds: [SyntaxKind.RegularExpressionLiteral],
  *mutate({ compilerNode: node }) {
    const [, pattern = '', flags = ''] = /^\/([^]*)\/(\w*)$/.exec(node.getText()) ?? [];
    for (const flag of [...flags].filter((each) => FLAG_MATTERS[each]?.test(pattern)))
      yield { ...spanOf(node), replacement: `/${pattern}/${flags.replace(flag, '')}` };
    // With `v`, classes nest.
    for (const narrower of flags.includes('v') ? [] : withoutAlternatives(pattern))
      yield { ...spanOf(node), replacement: `/${narrower}/${flags}` };
  },
};
