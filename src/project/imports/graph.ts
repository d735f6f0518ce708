const IMPORT =
  /(?:\bfrom|\bimport|\b(?:import|require|require\.resolve|importActual|importMock|requireActual|mock|doMock)\s*(?:<[^>\n]*>)?\s*\((?:\s*\/\*.*?\*\/)*)\s*(['"`])((?:(?!\1)[^\n])+)\1/g;

/** Only comments that start a line go: elsewhere, their marks may be part of a string. */
export function withoutComments(text: string): string {
  return text.replace(/^[ \t]*(\/\*[\s\S]*?\*\/|\/\/.*)/gm, '');
}

/**
 * The modules that a text imports, requires or mocks. It reads without parsing, so it also finds
 * an import inside a string: too many, never too few.
 */
export function specifiersIn(text: string): string[] {
  return [...new Set(Array.from(withoutComments(text).matchAll(IMPORT), (match) => match[2]!))].filter(
    (specifier) => !specifier.includes('${'),
  );
}

/** Only the text before the first template counts: templates may hold samples of code. */
export function usesTestLibrary(text: string): boolean {
  const head = withoutComments(text).replace(/`.*/s, '');
  if (/^[^'"\n]*\b(vi|jest)\.(fn|mock|spyOn)\(/m.test(head)) return true;
  return /^import\s+(?!type\b)(?:[^;'"]*from\s*)?['"](vitest|@jest\/globals|@testing-library\/[^'"]+|@playwright\/test|@vue\/test-utils|node:test|chai|sinon)['"]/m.test(
    head,
  );
}

/** The files that can be reached from `starts`, themselves included. */
export function reachable(starts: Iterable<string>, next: (file: string) => Iterable<string>): Set<string> {
  const seen = new Set(starts);
  for (const file of seen) for (const other of next(file)) seen.add(other);
  return seen;
}
