import { parseSync } from 'oxc-parser';
import { compile } from 'svelte/compiler';
import { describe, expect, onTestFinished, test } from 'vitest';
import { compileScript, compileTemplate, parse } from 'vue/compiler-sfc';
import { startStrykerDiscovery } from '../../src/mutation/stryker/discovery.js';
import { readComponent } from '../../src/project/components/component.js';
import { readWaivers } from '../../src/syntax/comments.js';
import { readSources } from '../../src/syntax/source/read-sources.js';
import { compared } from '../change/versions.js';
import { prepare } from '../mutation/harness.js';
import { REPO } from '../support/project.js';
import { syntaxOf } from '../support/syntax.js';
import { SVELTE, VUE } from './projects.js';

const expressionsOf = (file, text) =>
  readComponent(REPO, file, text).expressions.map(({ start, end, use }) => `${use} ${text.slice(start, end)}`);

describe('the logic of markup', () => {
  test.each([
    ['<p v-if="open" v-show="!busy" />', ['condition open', 'condition !busy']],
    ['<p v-for="(a, i) in list.slice(1)" :key="a.id">{{a+i}}</p>', ['value list.slice(1)', 'value a+i']],
    ['<p @click="save(); n++" @keyup="save" />', ['handler save()', 'handler n++']],
    ['<input v-model="form[key]" :size="3" :class="{ wide: true }" />', []],
    ['<Row #cell="{ value = 1 }">{{ value?.name }}</Row>', ['value value?.name']],
  ])('in Vue, %s', (markup, expected) => {
    expect(expressionsOf('A.vue', `<template>${markup}</template>`)).toEqual(expected);
  });

  test.each([
    ['{#if a}{b + 1}{c + 1}{:else if d}{/if}', ['condition a', 'value b + 1', 'value c + 1', 'condition d']],
    [
      '{#each list.slice(1) as a (a.id + 1)}{@const b = a * 2}{/each}',
      ['value list.slice(1)', 'value a.id + 1', 'value a * 2'],
    ],
    ['<input bind:value={form[key]} class:open class:full={n > 1} {id} />', ['condition n > 1']],
    ['{@render row(n + 1)}{@render footer?.()}', ['value n + 1']],
    ['<p>{a + 1}</p><style lang="scss">$a: 1; p { b { top: $a } }</style>', ['value a + 1']],
  ])('in Svelte, %s', (markup, expected) => {
    expect(expressionsOf('A.svelte', markup)).toEqual(expected);
  });

  test('keeps its lines behind a byte order mark and with CRLF', () => {
    const text = VUE['src/SeatPicker.vue'];
    const sitesOf = (each) => readSources(syntaxOf({ 'src/A.vue': each }))[0].sites.map(({ id, line }) => [id, line]);
    expect(sitesOf(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(sitesOf(text));
    expect(sitesOf(text).map(([, line]) => line)).toContain(14);
  });
});

test.each([
  ['A.vue', '<template lang="pug">p a</template>', 'a template in pug is not analysed'],
  ['A.vue', '<script src="./a.js"></script><template><p /></template>', 'a block with `src` is not analysed'],
  ['A.vue', '<template><p></template>', 'its compiler refuses it: Element is missing end tag.'],
  ['A.svelte', '<template lang="pug">p {a}</template>', 'a template in pug is not analysed'],
  ['A.astro', '---\nconst a = 1;\n---', '.astro files are not analysed'],
])('%s cannot be read as %j', (file, text, why) => {
  expect(readComponent(REPO, file, text)).toMatchObject({ why });
});

test('a component is the one public function of its options', () => {
  const [{ functions }] = readSources(syntaxOf({ 'src/SeatBadge.vue': VUE['src/SeatBadge.vue'] }));
  expect(functions.map(({ name, isPublic }) => [name, isPublic])).toEqual([
    ['SeatBadge', true],
    ['computed.label', false],
  ]);
});

test.each([
  [
    'src/A.vue',
    '<template>\n<!-- test-architect-ignore logic: only a hint -->\n<p v-if="a">\n</p>\n<b />\n</template>',
  ],
  ['src/A.svelte', '\n<!-- test-architect-ignore logic: only a hint -->\n{#if a}\n{/if}\n<b></b>\n'],
])('a comment in the markup of %s waives the element after it', (file, text) => {
  expect(readWaivers(syntaxOf({ [file]: text }))).toEqual([
    { file, line: 2, fromLine: 3, toLine: 4, target: 'logic', reason: 'only a hint' },
  ]);
});

/** Throws what the framework's compiler would. */
function compiled(file, text) {
  if (file.endsWith('.svelte')) return compile(text, { filename: file }).js.code;
  const { descriptor, errors } = parse(text);
  const script = descriptor.script || descriptor.scriptSetup ? compileScript(descriptor, { id: 'a' }).content : '';
  const template = compileTemplate({ source: descriptor.template.content, filename: file, id: 'a' });
  expect([...errors, ...template.errors, ...parseSync('a.ts', script).errors]).toEqual([]);
  return script + template.code;
}

const COMPONENTS = Object.entries({
  ...VUE,
  ...SVELTE,
  'src/Quotes.vue': `<template><p :title='a < 1 ? "x" : b' :id="a > 2 && c.d ? 'y' : ''" @click="() => a++">{{ f({ g: () => a >= 3 }) }}</p></template>`,
  'src/Defaults.vue':
    '<script setup lang="ts">const p = withDefaults(defineProps<{ l?: string[] }>(), { l: () => [] })</script><template><p v-if="p.l.length > 1" /></template>',
  'src/TwoScripts.vue':
    '<script>export default { inheritAttrs: false }</script><script setup>const a = f()</script><template><p v-if="a > 1" @click="function (e) {\nif (!e) return\ngo(e)\nend(e > 1)\n}" /></template>',
  'src/Snippet.svelte':
    '<script module>export { row }</script><b></b>{#snippet row(a)}{!/a/.test(a)}{a > 1}{/snippet}<i></i>',
  'src/Stars.svelte': '{#each { length: n + 1 }, i}<b>{i > 1}</b>{/each}{#each list.slice(1)}<i></i>{/each}',
  'src/Traced.svelte': "<script>function f(a) { $inspect.trace('f'); go(a > 1); end() }</script>{f(1)}",
  'src/OneLine.svelte': '<script>let a = 1 < 2</script>{#if a}{a && 1}{/if}',
}).filter(([file]) => /\.(vue|svelte)$/.test(file));

test.each(COMPONENTS)('%s compiles with its probes, and with each of its mutants', async (file, text) => {
  const { instrumented, mutants } = await prepare({ [file]: text });
  expect(compiled(file, instrumented.texts.get(file))).toContain('__testArchitectProbes');
  expect(mutants.length).toBeGreaterThan(1);
  for (const { span, replacement } of mutants)
    expect(compiled(file, text.slice(0, span.start) + replacement + text.slice(span.end))).not.toBe('');
});

test.each(['handlers[kind]', 'item?.onClick', 'function (e) { go(e) }', 'async function go(e) { await end(e) }'])(
  'Vue still calls the handler %s with probes in it',
  async (handler) => {
    const { instrumented } = await prepare({ 'src/A.vue': `<template><p @click="${handler}" /></template>` });
    expect(compiled('src/A.vue', instrumented.texts.get('src/A.vue'))).not.toContain('$event');
  },
);

test("a component that exports a snippet has Stryker's mutants", async () => {
  const text = '<script module>export { row }</script>{#snippet row(a)}{a * 2}{/snippet}';
  const stryker = startStrykerDiscovery();
  onTestFinished(() => stryker.close());
  const { mutants } = await prepare({ 'src/A.svelte': text }, { stryker });
  expect(mutants.map(({ replacement }) => replacement)).toContain('a / 2');
});

test('a Vue handler that is written as a function has mutants', async () => {
  const { mutants } = await prepare({ 'src/A.vue': '<template><p @click="function (e) { go(e > 1) }" /></template>' });
  expect(mutants.map(({ replacement }) => replacement)).toContain('e >= 1');
});

describe('a change of a component', () => {
  const FILE = 'src/A.vue';
  const page = (script, markup) => `<script setup>\n${script}\n</script>\n<template>\n${markup}\n</template>\n`;
  const SCRIPT = "import Row from './Row.vue';\nconst n = 1;\nlog(n);";
  const MARKUP = '<p v-if="n > 0">\nOne\n</p>\n<Row />';
  const against = (text) => compared({ [FILE]: page(SCRIPT, MARKUP) }, { [FILE]: text }).comparison;

  test.each([
    ['layout and quotes', page(SCRIPT, "<p\n  v-if='n>0'\n>One</p>\n\n<Row/>")],
    ['a comment', page(SCRIPT, `<!-- one -->\n${MARKUP}`)],
    ['a style', `${page(SCRIPT, MARKUP)}<style>p { top: 0 }</style>`],
  ])('has no hunk in %s', (_, text) => {
    expect(against(text).hunks).toEqual([]);
  });

  test.each([
    ['a condition', page(SCRIPT, MARKUP.replace('>', '>=')), 7],
    ['a text', page(SCRIPT, MARKUP.replace('One', 'Two')), 8],
    ['an element around others', page(SCRIPT, `<div>\n${MARKUP}\n</div>`), 7],
    ['the last statement of the script', page(SCRIPT.replace('log(n);', ''), MARKUP), 5],
    ['an import that only the markup uses', page(SCRIPT.replace('./Row.vue', 'other-rows'), MARKUP), 2],
  ])('has one hunk in %s, which can be undone', (_, text, line) => {
    const { hunks, undo } = against(text);
    expect(hunks.map(({ facts }) => facts.line)).toEqual([line]);
    expect(against(undo(hunks).get(FILE)).hunks).toEqual([]);
  });

  test.each([
    ['src/A.vue', `<template><p v-if="text.split('_').length > 9" /></template>`],
    ['src/A.vue', '<template><p @click="a = 1; b = `${c},_`" /></template>'],
    ['src/A.vue', `<template><List :glue="',_'" /></template>`],
    ['src/A.vue', '<template><List glue=",_" /></template>'],
    ['src/A.svelte', '<p>{text.replace(/,_/, x)}</p>'],
    ['src/A.svelte', '<List glue=",_" />'],
  ])('has a hunk where a value of %s loses a space: %s', (file, text) => {
    const [before, after] = [' ', ''].map((space) => ({ [file]: text.replace('_', space) }));
    expect(compared(before, after).comparison.hunks).toHaveLength(1);
  });

  test('has no hunk in the spacing of a class list or a style', () => {
    const [before, after] = ['class="a  b" style="top:0"', 'class="a b" style="top: 0"'].map((attributes) => ({
      [FILE]: page(SCRIPT, `<p ${attributes} />`),
    }));
    expect(compared(before, after).comparison.hunks).toEqual([]);
  });
});
