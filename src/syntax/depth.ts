import { ts } from 'ts-morph';

/** Our readers, the compiler's and the bundler's all recurse, and instrumented code nests deeper still. */
export const MOST_DEPTH = 400;

/** The nodes that lie too deep, without those inside them. It does not recurse itself. */
export function nodesTooDeep(sourceFile: ts.SourceFile): ts.Node[] {
  let level: ts.Node[] = [sourceFile];
  for (let depth = 0; depth < MOST_DEPTH && level.length > 0; depth++) {
    const next: ts.Node[] = [];
    for (const node of level) ts.forEachChild(node, (child) => void next.push(child));
    level = next;
  }
  return level;
}

/** Null when brackets nest so deeply that the parser itself runs out of stack. */
export function unlessTooDeep<Parsed>(parse: () => Parsed): Parsed | null {
  try {
    return parse();
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}
