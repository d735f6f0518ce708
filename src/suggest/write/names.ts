import path from 'node:path';
import { isIdentifier } from '../scenario/print.js';
import { fileOfExport, nameOfExport, type Step } from '../scenario/scenario.js';

const RESERVED =
  /^(it|test|describe|expect|vi|await|break|case|catch|class|const|continue|default|delete|do|else|enum|export|extends|false|finally|for|function|if|implements|import|in|instanceof|interface|let|new|null|package|private|protected|public|return|static|super|switch|this|throw|true|try|typeof|undefined|var|void|while|with|yield|arguments|eval|Date|Map|Set|Error|RegExp|URL)$/;

/** Returns a function that hands out each name once, numbering those that are asked for again. */
export function nameDealer(taken: Iterable<string> = []): (wanted: string) => string {
  const used = new Set(taken);
  return (wanted) => {
    const stem = !isIdentifier(wanted)
      ? 'value'
      : RESERVED.test(wanted)
        ? `the${wanted[0]!.toUpperCase()}${wanted.slice(1)}`
        : wanted;
    let name = stem;
    for (let number = 2; used.has(name); number++) name = `${stem}${number}`;
    used.add(name);
    return name;
  };
}

/** `cart` for `src/cart.ts` and for `src/cart/index.ts`. */
export function stemOf(file: string): string {
  const { name, dir } = path.posix.parse(file);
  return name === 'index' && !/^(src|lib|)$/.test(path.posix.basename(dir)) ? path.posix.basename(dir) : name;
}

/** A default export goes by the name of its file. */
export function importName(key: string): string {
  return nameOfExport(key) === 'default'
    ? stemOf(fileOfExport(key)).replace(/[^\w$]+(.?)/g, (_, next: string) => next.toUpperCase())
    : nameOfExport(key);
}

/** The function or method that a step calls. */
export function calleeName({ callee }: Step): string {
  return callee.path.at(-1) ?? (typeof callee.root === 'string' ? importName(callee.root) : 'the returned function');
}

/** `cart` for the result of `new Cart` or `createCart`. */
export function resultName(step: Step): string {
  const { root, path: members } = step.callee;
  const isFactory = /^(create|from|of|make)$/.test(members.at(-1) ?? '') && typeof root === 'string';
  const noun = step.construct
    ? calleeName(step)
    : isFactory
      ? importName(root)
      : /^(?:create|make|get|build|open|new|to)([A-Z]\w*)$/.exec(calleeName(step))?.[1];
  return noun ? noun.replace(/^[A-Z]+(?=[A-Z][a-z]|$)|^[A-Z]/, (start) => start.toLowerCase()) : 'result';
}
