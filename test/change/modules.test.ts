import { describe, expect, it } from 'vitest';
import { MAX_FILE_BYTES } from '../../src/project/layout/tree.js';
import { readModules } from '../../src/review/change/modules.js';
import { makeProject } from '../support/project.js';

const PLAIN = { imports: [], loadsUnseen: false, readsFiles: false };
const IMPORT = "import './tax.js';";

function moduleOf(file, text) {
  const root = makeProject({ 'node_modules/@types/estree/index.d.ts': '', ...(text === null ? {} : { [file]: text }) });
  return readModules({
    root,
    texts: {},
    resolveImport: (_, specifier) => (specifier === './tax.js' ? 'src/tax.js' : null),
  })(file);
}

describe('readModules', () => {
  it.each([
    ['imports a file of the project', 'src/cart.js', IMPORT, { imports: ['src/tax.js'] }],
    ['is a component', 'src/Cart.vue', `<script>\n${IMPORT}\n</script>`, { imports: ['src/tax.js'] }],
    ['is no code', 'src/cart.txt', IMPORT, {}],
    [
      'imports installed packages and Node',
      'src/cart.js',
      "import 'vitest';\nimport 'vitest/config';\nimport 'estree';\nimport 'node:path';",
      {},
    ],
    ['imports a package that is not installed', 'src/cart.js', "import 'dayjs';", { loadsUnseen: true }],
    ['names a path', 'src/cart.js', 'open(import.meta.dirname);', { readsFiles: true }],
    [
      'is as large as a file may be',
      'src/cart.js',
      `${IMPORT}//`.padEnd(MAX_FILE_BYTES, '.'),
      { imports: ['src/tax.js'] },
    ],
    ['is too large to read', 'src/cart.js', `${IMPORT}//`.padEnd(MAX_FILE_BYTES + 1, '.'), { loadsUnseen: true }],
    ['is missing', 'src/cart.js', null, { loadsUnseen: true }],
  ])('knows what a file depends on that %s', (_, file, text, expected) => {
    expect(moduleOf(file, text)).toEqual({ ...PLAIN, ...expected });
  });
});
