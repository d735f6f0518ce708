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
  'localStorage',
  'location',
  'matchMedia',
  'MouseEvent',
  'requestAnimationFrame',
  'scrollTo',
  'scrollY',
  'setTimeout',
  'URLSearchParams',
];

/** A folder may import only those before it. Folders in one group do not import each other. */
const LAYERS = [
  ['model'],
  ['project'],
  ['syntax', 'sandbox'],
  ['runner'],
  ['frameworks'],
  ['mutators', 'independence'],
  ['mutation'],
  ['rules'],
  ['rubric'],
  ['report'],
  ['search'],
  ['review'],
  ['stryker-plugin', 'suggest', 'tdd'],
  ['watch', 'mcp'],
  ['cli'],
];

const IMPORTING = ':matches(ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration)';

/** The config key and the report field are names that users have. */
const NAMES_VITEST = '/vitest(?!Config|_version)/i';
const vitestElsewhere = {
  selector: `:matches(Identifier[name=${NAMES_VITEST}], Literal[raw=${NAMES_VITEST}], TemplateElement[value.raw=${NAMES_VITEST}])`,
  message: 'What is particular to Vitest belongs in src/frameworks/vitest. See docs/architecture.md.',
};

/** Every folder may read the frameworks' conventions, which load nothing else. */
function laterLayers(layer, level) {
  const later = LAYERS.slice(level)
    .flat()
    .filter((other) => other !== layer);
  const pattern = `^(\\.\\.\\u002F)+(src\\u002F)?(?!frameworks\\u002Fconventions)(${later.join('|')})\\u002F`;
  return {
    selector: `${IMPORTING}[source.value=/${pattern}/]`,
    message: `Imports run one way: ${layer} may not use this. See docs/architecture.md.`,
  };
}

const layerRules = LAYERS.flatMap((group, level) =>
  group.flatMap((layer) => {
    const folder = layer === 'mutators' ? layer : `src/${layer}`;
    const restrict = (files, ...syntax) => ({ files, rules: { 'no-restricted-syntax': ['error', ...syntax] } });
    const oneWay = laterLayers(layer, level);
    return [
      restrict([`${folder}/**`], oneWay, vitestElsewhere),
      ...(layer === 'frameworks'
        ? [restrict([`${folder}/vitest/**`, `${folder}/{index,conventions}.ts`], oneWay)]
        : []),
    ];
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
    files: ['src/runner/runtime/**', 'src/frameworks/*/worker/**', 'src/frameworks/*/trial-worker.ts'],
    rules: { 'no-restricted-globals': ['error', 'process', 'Buffer'] },
  },
  // This code loads in the tests' own children, where that import would open the standard input and break a synchronous read of it.
  {
    files: ['src/sandbox/**'],
    rules: { 'no-restricted-imports': ['error', 'node:process'] },
  },
  layerRules,
);
