// What the text of a package's function shows of the state that it can reach. A worker has no parser, so in doubt it can.

export interface PackageFunction {
  name: string;
  text: string;
}

const KEYWORDS = new Set(
  `arguments async await break case catch const continue default delete do else false finally for function if in instanceof
  let new null of return switch throw true try typeof undefined var void while yield`.split(/\s+/),
);

const wordsIn = (text: string): string[] => text.match(/[A-Za-z_$][\w$]*/g) ?? [];
const shortName = ({ name }: PackageFunction): string => name.split(/[. #]/).at(-1)!;

/** One without parameters has been handed nothing to keep. */
export const takesValues = ({ text }: PackageFunction): boolean =>
  !/^[^(=]*\(\s*\)/.test(text) || text.includes('arguments');

/** V8 does not count the two paths of `kept ??= value`. */
export function assignsOnce(text: string): boolean {
  const isOwn = (name: string): boolean =>
    new RegExp(String.raw`(^[^)]*|\b(let|const|var)\s+)(?<![\w$])${name.replaceAll('$', '\\$')}(?![\w$])`).test(text);
  const targets = /(\?\?|\|\|)=/.test(text) ? text.matchAll(/(?<![\w$.#[])([\w$]+)[\w$.#[\]]*\s*(\?\?|\|\|)=/g) : [];
  return [...targets].some(([, root]) => !isOwn(root!));
}

/** The names that it uses and does not declare, `this` among them, apart from the language's own. */
function outerNames({ text }: PackageFunction): string[] {
  const code = text.replace(/\s\/\/.*|\s\/\*[^]*?\*\//g, '').replaceAll('...', ' ');
  const head = /^[^)]*?(\)|=>)/.exec(code)?.[0] ?? '';
  const declarations = code.match(/\b(let|const|var)\b\s*([[{][^\]}]*|[\w$]+)/g) ?? [];
  const own = new Set([head, ...declarations].flatMap((part) => wordsIn(part.replace(/=[^,)]*/g, ''))));
  const isBuiltIn = (word: string): boolean => KEYWORDS.has(word) || (/^[A-Z]/.test(word) && word in globalThis);
  return wordsIn(code.replace(/\.\s*#?[\w$]+/g, '')).filter((word) => !own.has(word) && !isBuiltIn(word));
}

/** Those that may reach any state of their package: they use an outer name that is no function, or one of these. */
export function reachingOut(functions: PackageFunction[]): PackageFunction[] {
  const names = new Set(functions.map(shortName));
  const reaching = new Set(functions.filter((each) => outerNames(each).some((name) => !names.has(name))));
  for (const known of reaching)
    for (const each of functions) if (outerNames(each).includes(shortName(known))) reaching.add(each);
  return [...reaching];
}
