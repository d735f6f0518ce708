import js from '@eslint/js';
import tseslint from 'typescript-eslint';

const BROWSER_GLOBALS = [
  'addEventListener',
  'CSS',
  'CSSStyleSheet',
  'customElements',
  'document',
  'Event',
  'FormData',
  'history',
  'location',
  'matchMedia',
  'MouseEvent',
  'requestAnimationFrame',
  'scrollTo',
  'scrollY',
  'setTimeout',
];

/** A folder may import only those before it. Folders in one group do not import each other. */
const LAYERS = [
  ['model'],
  ['project'],
  ['syntax', 'runner'],
  ['mutators', 'independence'],
  ['mutation'],
  ['rules'],
  ['rubric'],
  ['report'],
  ['review'],
  ['stryker-plugin', 'suggest', 'tdd'],
  ['cli'],
];

const oneWayImports = LAYERS.slice(0, -1).flatMap((group, level) =>
  group.map((layer) => {
    const later = LAYERS.slice(level)
      .flat()
      .filter((other) => other !== layer);
    const pattern = `^(\\.\\.\\u002F)+(src\\u002F)?(${later.join('|')})\\u002F`;
    const importing = ':matches(ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration)';
    return {
      files: [layer === 'mutators' ? 'mutators/**' : `src/${layer}/**`],
      rules: {
        'no-restricted-syntax': [
          'error',
          {
            selector: `${importing}[source.value=/${pattern}/]`,
            message: `Imports run one way: ${layer} may not use this. See docs/architecture.md.`,
          },
        ],
      },
    };
  }),
);

export default tseslint.config(
  { ignores: ['dist', 'reports', 'test/fixtures', '.stryker-tmp'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['**/*.{js,mjs}'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['assets/**/*.js'],
    languageOptions: { globals: Object.fromEntries(BROWSER_GLOBALS.map((name) => [name, 'readonly'])) },
  },
  {
    files: ['src/**/*.ts', 'mutators/**/*.ts'],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  // This code runs beside tests, which may stub any global.
  {
    files: ['src/runner/runtime/**', 'src/frameworks/vitest/worker/**'],
    rules: { 'no-restricted-globals': ['error', 'process', 'Buffer'] },
  },
  // This code loads in the tests' own children, where that import would open the standard input and break a synchronous read of it.
  {
    files: ['src/sandbox/**', 'src/runner/runtime/spy.ts'],
    rules: { 'no-restricted-imports': ['error', 'node:process'] },
  },
  oneWayImports,
);
