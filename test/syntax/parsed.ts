import { ts } from 'ts-morph';
import { nodeAround } from '../../src/syntax/source/nodes.js';

export function parsed(text, file = 'cart.ts') {
  return ts.createSourceFile(`/${file}`, text, ts.ScriptTarget.ESNext, true);
}

/** The deepest node around what the code puts between « and ». */
export function marked(code, file = 'cart.ts') {
  return nodeAround(parsed(code.replace(/[«»]/g, ''), file), { start: code.indexOf('«'), end: code.indexOf('»') - 1 });
}
