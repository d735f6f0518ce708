import js from '@eslint/js';
import tseslint from 'typescript-eslint';

const BROWSER_GLOBALS = [
  'addEventListener', 'CSS', 'CSSStyleSheet', 'customElements', 'document', 'Event', 'FormData', 'history', 'location', 'matchMedia',
  'MouseEvent', 'requestAnimationFrame', 'scrollTo', 'scrollY', 'setTimeout',
];

export default tseslint.config(
  { ignores: ['dist', 'reports', 'test/fixtures', '.stryker-tmp'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { files: ['**/*.{js,mjs}'], languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } } },
  { files: ['assets/**/*.js'], languageOptions: { globals: Object.fromEntries(BROWSER_GLOBALS.map((name) => [name, 'readonly'])) } },
  {
    files: ['src/**/*.ts', 'mutators/**/*.ts'],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
);
