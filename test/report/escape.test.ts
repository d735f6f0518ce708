import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  jsonText,
  markdownBlock,
  markdownCode,
  markdownProse,
  markdownText,
  plainLine,
  terminalText,
} from '../../src/report/escape.js';
import { render } from '../../src/report/index.js';
import { aReviewOf, commandsIn, htmlOf, tagsIn } from './sample-review.js';

const PIECES = [
  ...'|`\\*_~$#&<>[]()!-+=/:;"\'.@ \t\n\r',
  '``',
  '```',
  '::',
  '::error::',
  '##[',
  '@name',
  '#12',
  '1.',
  'word',
  '<b>',
  '&amp;',
  '<!--',
  '[^1]',
  'https://example.com',
  'www.example.com',
  'ada@example.com',
  '\u001b[2J',
  '\u009b',
  '\u0085',
  '\u2028',
  '\u202e',
  '\0',
  '😀',
  'é',
];
const tricky = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 12 });
const visible = tricky.filter((text) => plainLine(text).trim() !== '');
const SEEDED = { seed: 1, numRuns: 300 };
const CONTROL = /[^\P{Cc}\n]|[\u2028\u202e]/u;

const ENTITIES = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&amp;': '&' };
const textOf = (html) => html.replace(/<[^>]*>|\u200b/g, '').replace(/&\w+;/g, (entity) => ENTITIES[entity]);
const cellsOf = (cell) =>
  [...htmlOf(`| a | b |\n| - | - |\n| ${cell} | end |`).matchAll(/<td>(.*?)<\/td>/g)].map(([, html]) => textOf(html));

describe('terminalText', () => {
  test.each([
    ['\u001b[31mred', '\\u001b[31mred'],
    ['two\n  lines', 'two lines'],
    [' ::error::x', ' \\::error::x'],
    ['a ##[error]b', 'a ##\\[error]b'],
    ['safe\u202egnp.exe', 'safe\\u202egnp.exe'],
    ['std::vector 😀 é', 'std::vector 😀 é'],
  ])('shows %j as %j', (text, shown) => {
    expect(terminalText(text)).toBe(shown);
  });
});

describe('Markdown', () => {
  test('any text reads the same once rendered, and makes no markup', () => {
    fc.assert(
      fc.property(visible, (text) => {
        const html = htmlOf(markdownText(text));
        expect([tagsIn(html), textOf(html)]).toEqual([['p'], plainLine(text).trim()]);
      }),
      SEEDED,
    );
  });

  test('any text fills exactly one table cell', () => {
    fc.assert(
      fc.property(visible, (text) => {
        expect(cellsOf(markdownText(text))).toEqual([plainLine(text).trim(), 'end']);
      }),
      SEEDED,
    );
  });

  test('any code fills exactly one table cell', () => {
    fc.assert(
      fc.property(
        visible.filter((text) => !text.includes('##[')),
        (code) => {
          expect(cellsOf(markdownCode(code, { inCell: true }))).toEqual([plainLine(code).trim(), 'end']);
        },
      ),
      SEEDED,
    );
  });

  test('a sentence makes no markup but code spans', () => {
    fc.assert(
      fc.property(visible, (text) => {
        expect(tagsIn(htmlOf(markdownProse(text))).filter((tag) => tag !== 'code')).toEqual(['p']);
      }),
      SEEDED,
    );
  });

  test('no code can close its block', () => {
    fc.assert(
      fc.property(tricky, (code) => {
        expect(htmlOf(`${markdownBlock(code)}\n\nafter`)).toMatch(/^<pre><code>[^<]*<\/code><\/pre>\n<p>after<\/p>$/);
      }),
      SEEDED,
    );
  });

  test('a sentence keeps its code as code, and the backticks of a quoted title as text', () => {
    expect(htmlOf(markdownProse('"adds `two`" never checks `sum("a")`.'))).toBe(
      '<p>&quot;adds `two`&quot; never checks <code>sum(&quot;a&quot;)</code>.</p>',
    );
  });

  test('a mention and a reference are broken, so that nobody is notified', () => {
    expect(htmlOf(markdownText('ask @octocat about #12'))).toBe('<p>ask @\u200boctocat about #\u200b12</p>');
  });
});

test('JSON keeps any text, yet gives a log nothing to obey', () => {
  fc.assert(
    fc.property(tricky, (text) => {
      const json = jsonText({ text });
      expect([JSON.parse(json), commandsIn(json), CONTROL.exec(json)]).toEqual([{ text }, [], null]);
    }),
    SEEDED,
  );
});

describe('a review made of any text', () => {
  const FEW = { seed: 1, numRuns: 40 };
  const sentence = fc.array(tricky, { minLength: 1, maxLength: 10 }).map((words) => words.join(' '));

  test.each(['text', 'json', 'markdown', 'sarif', 'gitlab'])(
    'holds no command or control character as %s',
    (format) => {
      fc.assert(
        fc.property(sentence, (text) => {
          const output = render(format, aReviewOf(text), { columns: 60, outDir: text });
          expect([commandsIn(output), CONTROL.exec(output)]).toEqual([[], null]);
        }),
        FEW,
      );
    },
  );

  test('makes one GitHub command for each alert and issue, and no other', () => {
    fc.assert(
      fc.property(sentence, (text) => {
        const levels = commandsIn(render('github', aReviewOf(text))).map((line) => /^::(\w+) /.exec(line)?.[1]);
        expect(levels).toEqual(['error', 'warning', 'warning', 'warning', 'warning', 'notice']);
      }),
      FEW,
    );
  });

  test('has the same Markdown structure as one made of a plain word', () => {
    const structure = (text) =>
      htmlOf(render('markdown', aReviewOf(text, 1)))
        .match(/<(?!\/|code)[^\s>]+/g)
        .filter((tag) => !/^<(li|ul)/.test(tag));
    fc.assert(
      fc.property(visible, (text) => {
        expect(structure(text)).toEqual(structure('word'));
      }),
      FEW,
    );
  });
});
