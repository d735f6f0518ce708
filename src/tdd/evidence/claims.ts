import { DEFAULT_FRAMEWORK } from '../../frameworks/conventions.js';
import { anyOf, fold } from '../words.js';

/** `denied` admits that the phase was not met; `missing` is an empty or pending cell. */
export type Claim = 'claimed' | 'denied' | 'not-applicable' | 'missing';

export interface Triangulation {
  /** The number of cases it claims; null when it gives none. */
  cases: number | null;
  single: boolean;
}

export type SafetyNet = 'ran' | 'new' | 'none' | 'missing';

const opensWith = (...alternatives: string[]): RegExp => new RegExp(`^\\W*(?:${alternatives.join('|')})(?![a-z0-9])`);

const TICK = /^\W{0,6}?(?:[✅✓✔☑🟢]|\[x\]|:white_check_mark:|:heavy_check_mark:)/u;
const CROSS = /^\W{0,6}?(?:[❌✗✘✖⛔🚫🔴]|:x:)/u;
const CAUTION = /^\W{0,6}?(?:⚠|:warning:)/u;
const NOT_APPLICABLE =
  /^\W*(?:n\/a|n\.a|na|not applicable|no aplica|none|ninguno|not needed|no tests? needed)(?![a-z0-9])|^[\s➖—–−-]+$|^➖/u;
const PENDING =
  /^\W*(?:pending|pendiente|todo|tbd|wip|in progress|en curso|not yet$|not recorded|unknown)(?![a-z0-9])|^[\s?⏳⬜☐.…]*$|^\[ ?\]|^⏳/u;

const CODE = '(?:the |its |el |la )?(?:\\w+ )?(?:code|impl\\w*|fix|fact|green|codigo|source|production)';
const WRITTEN = '(?:written|added|wrote|came|escrit[oa]s?|anadid[oa]s?|agregad[oa]s?)';
const ADMITS_MISSED_RED = anyOf(
  `(?:${WRITTEN}|tests?) (?:\\w+ )?(?:after|alongside|together with|despues del?|tras|junto (?:con|al?)) ${CODE}`,
  `${WRITTEN} (?:afterwards?|later|late|despues$|after$|with (?:the )?(?:code|impl\\w*))`,
  'tests?-after|tests? after$|after the fact|post[- ]hoc|a posteriori|retroactively|retrofitted|backfilled',
  `${CODE} (?:came |was |written |was written |ya )?(?:first|primero|already (?:existed|there|in place)|existia)`,
  'already (?:passed|passing|green|implemented)|ya pasaban?|paso a la primera',
  'pass(?:ed|es)? (?:immediately|at once|straight away|right away|from the start|(?:on )?(?:the |its )?first (?:run|try|time))',
  "(?:never|not) (?:\\w+ ){0,2}(?:fail\\w*|red)(?= ?$| first| before|[,.;)])|didn't fail|(?:no|nunca) fallo",
  'no red|sin red|sin rojo|missed red|red (?:was )?(?:skipped|missed|not \\w+)',
);
/** "4 failed, 2 passed at once" has its RED. */
const COUNTS_FAILURES = /\b[1-9]\d*(?:\/\d+)? (?:\w+ ){0,2}(?:fail|fall)/;
const SAW_FAILURE = anyOf('fail\\w*|fall[aoe]\\w*|red|rojo|error\\w*|written|escrit[oa]s?');
const REFUSAL = opensWith(
  'no(?= ?$|[,.:;(]| ?[—–-])|not(?! (?:a |an |defined|found|exported|implemented))|skipped|missed|omitted',
  'omitid[oa]|saltad[oa]|no (?:escrit|ejecutad|pasa|se )\\w*|sin (?:escribir|ejecutar)',
);
const STILL_FAILS =
  /^\W*(?:\d+ (?:tests? )?)?(?:still |sigue )?(?:fail\w*|fall[aoe]\w*|red|rojo|broken|blocked)(?![a-z0-9])/;

/** Without emphasis, though `:white_check_mark:` keeps its underscores. */
const wording = (cell: string): string =>
  fold(cell.slice(0, 1000)).replace(/[*_]/g, (mark, at: number, text: string) =>
    /:\w*$/.test(text.slice(0, at)) ? mark : '',
  );
/** Quoted output is no part of the claim. */
const withoutQuotes = (text: string): string => text.replace(/`[^`]*`|"[^"]*"|«[^»]*»/g, ' ');

function withoutClaim(text: string): Claim | null {
  if (PENDING.test(text)) return 'missing';
  return NOT_APPLICABLE.test(text) ? 'not-applicable' : null;
}

/** A failure is what RED should report, so "1 FAILED" is a claim here, and so is a cross in front of it. */
export function readRed(cell: string): Claim {
  const text = wording(cell);
  if (ADMITS_MISSED_RED.test(withoutQuotes(text)) && !COUNTS_FAILURES.test(text)) return 'denied';
  if (TICK.test(text)) return 'claimed';
  if (CAUTION.test(text) || REFUSAL.test(text)) return withoutClaim(text) ?? 'denied';
  if (CROSS.test(text)) return text.includes('🔴') || SAW_FAILURE.test(text) ? 'claimed' : 'denied';
  return withoutClaim(text) ?? (/^\W*(?:written|escrit[oa]s?) (?:after|despues)\b/.test(text) ? 'denied' : 'claimed');
}

export function readGreen(cell: string): Claim {
  const text = wording(cell);
  if (TICK.test(text)) return 'claimed';
  const [, passed, total] = /^\W*(\d+) ?(?:\/|of|de) ?(\d+)/.exec(text) ?? [];
  const endsGreen = /(?:→|->|then|now|ahora|luego) ?\W{0,3}(?:green|verde|pass|pasa)/.test(text);
  const denied =
    CROSS.test(text) ||
    REFUSAL.test(text) ||
    STILL_FAILS.test(text.replace(/^\W*0 /, 'none of them ')) ||
    Number(passed) < Number(total);
  if (endsGreen) return 'claimed';
  return withoutClaim(text) ?? (denied ? 'denied' : 'claimed');
}

export function readTriangulation(cell: string): Triangulation {
  const text = withoutQuotes(wording(cell));
  const count =
    /(?<![\w./-])(\d{1,6}) (?:[a-z-]+ ){0,2}(?:cases?|casos?|tests?|pruebas?|scenarios?|escenarios?|examples?)\b|^\W*(\d{1,6})\W*$/.exec(
      text,
    );
  const cases = count ? Number(count[1] ?? count[2]) : null;
  return {
    cases,
    single: cases === 1 || (cases === null && anyOf('single|unico|unica|one case|un (?:solo )?caso').test(text)),
  };
}

export function readSafetyNet(cell: string): SafetyNet {
  const text = wording(cell);
  if (/(?<![\d.])[1-9]\d{0,6} ?\/ ?\d/.test(text)) return 'ran';
  if (/(?<!not |no es )\b(?:new|nuev[oa]s?)\b/.test(text)) return 'new';
  if (TICK.test(text)) return 'ran';
  if (PENDING.test(text)) return 'missing';
  return NOT_APPLICABLE.test(text) || REFUSAL.test(text) || CROSS.test(text) ? 'none' : 'ran';
}

const CODE_FILE = /[^/]\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|rb|java|kt|cs|php|swift|feature)$/i;
const TEST_NAME =
  /[^/][._-](?:test|spec|test-d|cy|e2e)\.\w+$|[^/]\.(?:test|spec)$|(?:^|\/)test_[^/]+\.py$|(?:^|\/)__tests__\/.+\.\w+$/i;
const COMMAND = new RegExp(
  `^\`\\W*(?:npx|npm|pnpm|yarn|bunx?|node|deno|${DEFAULT_FRAMEWORK.name}|jest|playwright|pytest|go|cd|[A-Z_]+=\\S*)[ .]`,
);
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
