import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { vitest } from '../../src/frameworks/vitest/index.js';
import { makeCopy } from '../../src/project/copy/disposable-copy.js';
import { onDisk } from '../../src/project/copy/plug-and-play.js';
import { read, scratchFolder, writeFiles } from '../support/project.js';

const LOCATIONS = {
  top: './',
  fares: './packages/fares/',
  seenWithPeers: './.yarn/__virtual__/fares-virtual-1/1/packages/fares/',
  vitest: './.yarn/unplugged/vitest-npm-4/node_modules/vitest/',
  zipped: './.yarn/cache/maps-npm-1.zip/node_modules/maps/',
  global: './.yarn/__virtual__/stops-virtual-2/2/cache/stops-npm-1.zip/node_modules/stops/',
  linked: '../linked/',
};
/** The part of Yarn's manifest that we use. */
const MANIFEST = `const data = {
${Object.entries(LOCATIONS)
  .map(([name, location]) => `${name}: { "packageLocation": "${location}" }`)
  .join(',\n')}
};
exports.setup = () => {};
exports.getDependencyTreeRoots = () => [{ name: 'top' }, { name: 'fares' }];
exports.getLocator = (name) => ({ name });
exports.getPackageInformation = ({ name }) => ({
  packageLocation: require('path').resolve(__dirname, data[name].packageLocation),
  packageDependencies: new Map(name === 'fares' ? [['vitest', 'npm:4'], ['missing', null]] : []),
});`;

function install(manifest = MANIFEST) {
  const root = path.join(scratchFolder(), 'tram');
  writeFiles(root, {
    'package.json': '{ "workspaces": ["packages/*"] }',
    'yarn.lock': '',
    '.pnp.cjs': manifest,
    'packages/fares/package.json': '{}',
    [`${LOCATIONS.vitest}package.json`]: '{ "version": "4.1.0", "bin": "cli.cjs" }',
    [`${LOCATIONS.vitest}cli.cjs`]: 'console.log(process.argv[2])',
  });
  return root;
}

it('finds the Vitest that a workspace depends on, and no other', () => {
  const root = install();
  expect(vitest.find(path.join(root, 'packages/fares'))).toMatchObject({
    version: '4.1.0',
    packageDir: path.resolve(root, LOCATIONS.vitest),
  });
  expect(() => vitest.find(root)).toThrow("Cannot find package 'vitest'");
});

it.skipIf(process.platform === 'win32')(
  'a copy has its own workspaces, and the installed packages and programs',
  async () => {
    const root = install();
    const { dir, remove } = await makeCopy(root, {});
    onTestFinished(remove);
    const places = [...read(dir, '.pnp.cjs').matchAll(/"packageLocation": "(.*?)"/g)].map(([, to]) =>
      path.resolve(dir, to),
    );

    expect(places).toEqual(Object.values(LOCATIONS).map((location, at) => path.resolve(at < 3 ? dir : root, location)));
    expect(fs.readdirSync(path.join(dir, '.yarn'))).toEqual([]);
    expect(execaSync(path.join(dir, 'packages/fares/node_modules/.bin/vitest'), ['run']).stdout).toBe('run');
  },
);

it('knows the archive behind a path, for the cache', () => {
  expect(onDisk(path.resolve('/city/tram', LOCATIONS.global, 'index.js'))).toBe(
    path.resolve('/city/cache/stops-npm-1.zip'),
  );
});

it('says what to do about a broken manifest', () => {
  expect(() => vitest.find(install('<<<<<<< HEAD'))).toThrow(/\.pnp\.cjs cannot be loaded/);
});
