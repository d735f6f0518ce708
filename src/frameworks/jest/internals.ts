// The parts of Jest that we use, which are the same in 29 and 30. None of it is a dependency of ours.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Install } from '../../runner/framework.js';

export type Transform = [pattern: string, module: string, options?: Record<string, unknown>];

export interface ProjectConfig {
  id: string;
  rootDir: string;
  displayName?: { name: string };
  cacheDirectory: string;
  globals: Record<string, unknown>;
  haste: object;
  runner: string;
  runtime?: string;
  testRunner: string;
  testEnvironment: string;
  transform: Transform[];
  setupFiles: string[];
  setupFilesAfterEnv: string[];
  snapshotSerializers: string[];
  globalSetup?: string;
  globalTeardown?: string;
  resolver?: string;
  moduleNameMapper: [pattern: string, target: string | string[]][];
  modulePaths?: string[];
  coveragePathIgnorePatterns: string[];
}

export interface GlobalConfig {
  rootDir: string;
  collectCoverageFrom?: string[];
  coverageProvider: 'babel' | 'v8';
  globalSetup?: string;
  globalTeardown?: string;
  reporters?: [module: string, options: unknown][];
  testResultsProcessor?: string;
  randomize?: boolean;
  seed?: number;
}

/** A test file in one project. */
export interface JestTest {
  path: string;
  context: {
    config: ProjectConfig;
    hasteFS: { getAllFiles(): string[] };
    moduleMap: { toJSON(): unknown };
  };
}

export interface FileResult {
  testFilePath: string;
  testExecError?: { message: string; stack?: string };
  snapshot: { unchecked: number };
  testResults: { status: string; failureMessages: string[] }[];
}

export interface TransformOptions {
  config: ProjectConfig;
  configString: string;
  cacheFS: Map<string, string>;
  transformerConfig?: unknown;
}

export interface Transformed {
  code: string;
  map?: unknown;
}

export interface Transformer {
  createTransformer?(options: unknown): Transformer | Promise<Transformer>;
  getCacheKey?(source: string, file: string, options: TransformOptions): string;
  process?(source: string, file: string, options: TransformOptions): Transformed;
  processAsync?(source: string, file: string, options: TransformOptions): Promise<Transformed>;
}

const THROUGH = ['jest', '@jest/core', 'jest-runner'];

/** Requires one of Jest's own packages. Under pnpm each sees only those that it depends on. */
export function jestPackages({ packageDir }: Install): <Exports>(name: string) => Exports {
  const requires = [createRequire(path.join(packageDir, 'package.json'))];
  for (const name of THROUGH.slice(1)) requires.push(createRequire(requires.at(-1)!.resolve(name)));
  return <Exports>(name: string): Exports =>
    requires[name === 'jest-cli' ? 0 : ['jest-runner', 'jest-config'].includes(name) ? 1 : 2]!(name) as Exports;
}

/** Jest's settings take the path of a module. This gives one that exports the value in this process. */
export function moduleFor(folder: string, name: string, exports: unknown): string {
  const file = path.join(folder, `test-architect-${name}.cjs`);
  if (!fs.existsSync(file)) fs.writeFileSync(file, '');
  const require = createRequire(file);
  require(file);
  require.cache[require.resolve(file)]!.exports = exports;
  return file;
}
