import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { DEFAULT_CONFIG } from '../../src/project/config/defaults.js';
import { detectFramework } from '../../src/project/detect-framework.js';
import { installCommand } from '../../src/project/package-manager.js';
import { makeProject } from '../support/project.js';

const manifest = (fields) => ({ 'package.json': JSON.stringify(fields) });
const uninstalled = (files) => makeProject(files, { packages: [] });

describe('detectFramework', () => {
  it.each([
    ['vitest', manifest({ devDependencies: { vitest: '4', '@testing-library/jest-dom': '6' } })],
    ['jest', { ...manifest({ scripts: { test: 'jest' } }), 'vitest.config.ts': '' }],
    ['vitest', { ...manifest({ scripts: { test: 'ng test' } }), 'vitest.config.ts': '' }],
    [
      'mocha',
      manifest({
        scripts: {
          test: 'npm run lint && npm run unit',
          lint: 'eslint --plugin eslint-plugin-jest',
          unit: 'nyc _mocha',
        },
      }),
    ],
    ['node', manifest({ scripts: { test: 'c8 node --import tsx --test' }, devDependencies: { vitest: '4' } })],
    ['node', { 'test/fares.js': "const { test } = require('node:test');\ntest('is four', () => {});" }],
    ['jest', manifest({ scripts: { test: 'jest --ci' }, devDependencies: { vitest: '4', jest: '29' } })],
    ['jest', { 'jest.config.js': '' }],
    ['mocha', { '.mocharc.yml': '' }],
    [undefined, {}],
  ])('says %s for %j', (expected, files) => {
    expect(detectFramework(uninstalled(files))?.name).toBe(expected);
  });

  it('takes no runner from what is installed', () => {
    expect(detectFramework(makeProject({}))).toBeUndefined();
  });

  it("takes the workspace's runner for one of its packages", () => {
    const root = uninstalled({
      ...manifest({ workspaces: ['app'], devDependencies: { jest: '29' } }),
      'app/package.json': '{}',
    });

    expect(detectFramework(path.join(root, 'app')).name).toBe('jest');
  });
});

describe('installCommand', () => {
  it.each([
    ['npm install', {}],
    ['npm ci', { 'package-lock.json': '' }],
    ['pnpm install', { 'pnpm-lock.yaml': '' }],
    ['yarn install', manifest({ packageManager: 'yarn@4.1.0' })],
  ])('is %s for %j', (expected, files) => {
    expect(installCommand(uninstalled(files))).toBe(expected);
  });
});

it('the script that the config names tells the framework of a project in mid-migration', () => {
  const root = makeProject(manifest({ scripts: { test: 'jest', unit: 'vitest run' } }));
  expect([detectFramework(root).name, detectFramework(root, { ...DEFAULT_CONFIG, testScript: 'unit' }).name]).toEqual([
    'jest',
    'vitest',
  ]);
});
