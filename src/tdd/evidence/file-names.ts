const CODE_FILE = /[^/]\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|rb|java|kt|cs|php|swift|feature)$/i;
const TEST_NAME =
  /[^/][._-](?:test|spec|test-d|cy|e2e)\.\w+$|[^/]\.(?:test|spec)$|(?:^|\/)test_[^/]+\.py$|(?:^|\/)__tests__\/.+\.\w+$/i;
const COMMAND = /^`\W*(?:npx|npm|pnpm|yarn|bunx?|node|deno|vitest|jest|playwright|pytest|go|cd|[A-Z_]+=\S*)[ .]/;
const FORMER_NAME =
  /~~[^~]{0,300}~~|\b(?:(?:renamed|moved|split) from|formerly|previously|replaces|was|antes|reemplaza a):? [^\s)]*\.[^\s)]+/gi;
const PRODUCT_NAME = /^(?:node|next|nuxt|vue|react|express|three|d3|chart)\.js$/i;

export const looksLikeTest = (name: string): boolean => TEST_NAME.test(name);

/** `a/{b,c}.test.ts` names two files. */
function expandBraces(name: string): string[] {
  const [, before, choices, after] = /^([^{}]*)\{([^{}]+)\}([^{}]*)$/.exec(name) ?? [];
  return choices ? choices.split(',').map((choice) => `${before}${choice.trim()}${after}`) : [name];
}

function tidy(word: string): string {
  const bare = word
    .replace(/^(\*{1,2}|_{1,2})(.+?\.\w+)\1(?=\W*$)/, '$2')
    .replace(/\\(?=[_*[\]()])(?!__\w+__\\)/g, '')
    .replace(/\\+/g, '/')
    .replace(/(?<=\.\w{1,7})(?:[:#(>›→].*|[.,;:!?)\]'"”’»*]+)$/, '')
    .replace(/^(?:[^\p{L}\d_./@*{$~[(+]|\.\/|\((?![^/]*\)\/)|\[(?![^/]*\][/.])|\*\*(?!\/))+/u, '');
  return bare.replace(/^[a-z]{2,}:(?!\/)/i, '');
}

/** The names of code files in a cell, without line numbers, links or emphasis. */
export function fileNamesIn(cell: string): string[] {
  const text = cell
    .slice(0, 4000)
    .replace(FORMER_NAME, ' ')
    .replace(/\[([^\]]{0,300})\]\(([^)\s]{0,500})\)/g, (_, label: string, target: string) =>
      /\.\w/.test(label) ? label : target.replace(/^(?:\.\.\/)+/, ''),
    )
    .replace(/<\/?(?:br|code|b|i|em|strong) ?\/?>|&nbsp;/gi, ' ');
  // A path with spaces is one name only when it fills a code span; a command is not.
  const words = text.match(/(?<![^\s(|])`(?!\s)[^`,;:()]{1,300}?\.\w{1,7}`|(?:[^\s`,;{]|\{[^{}`]{0,200}\})+/g) ?? [];
  const names = words
    .flatMap((word) => (word.startsWith('`') && (COMMAND.test(word) || /\.\w+ /.test(word)) ? word.split(' ') : [word]))
    .map((word) => tidy(word.replaceAll('`', '').slice(0, 500)))
    .flatMap(expandBraces)
    .filter(
      (name) =>
        (CODE_FILE.test(name) || looksLikeTest(name)) &&
        !PRODUCT_NAME.test(name) &&
        !name.includes('://') &&
        !/^\.(?:test|spec)\b/.test(name),
    );
  return [...new Set(names)];
}
