// The project's transformers run in the host, which outlives the workers: TypeScript alone takes seconds to start.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { stableHash } from '../../../model/stable-hash.js';
import type { Install } from '../../../runner/framework.js';
import {
  jestPackages,
  moduleFor,
  type JestTest,
  type ProjectConfig,
  type Transform,
  type Transformed,
  type Transformer,
} from '../internals.js';

/** What a worker asks to have transformed. */
export interface Question {
  /** Position in the project's `transform`. */
  index: number;
  file: string;
  source: string;
  /** What the runtime can load, such as `supportsStaticESM`. */
  supports: Record<string, boolean>;
}

interface TsJestOptions {
  compiler?: string;
}

interface TypeScript {
  parseJsonConfigFileContent(...args: unknown[]): { options: object };
}

const isTsJest = ([, module]: Transform): boolean => /[\\/](ts-jest|jest-preset-angular)[\\/]/.test(module);

export function checksTypes({ transform }: ProjectConfig): boolean {
  return transform.some((entry) => isTsJest(entry) && entry[2]?.diagnostics !== false);
}

/** ts-jest writes the values of these files' enums into the files that use them, and never loads them. */
export function inlinedFiles({ config, hasteFS }: JestTest['context']): string[] {
  if (!config.transform.some(isTsJest)) return [];
  return hasteFS
    .getAllFiles()
    .filter((file) => /\.[cm]?tsx?$/.test(file) && /\bconst enum\b/.test(fs.readFileSync(file, 'utf8')));
}

/** The score is for the tests, so code that we have changed is compiled without ts-jest's verdict on its types. */
export function withoutDiagnostics(config: ProjectConfig, tempFolder: string): ProjectConfig {
  const shared = config.globals['ts-jest'] as TsJestOptions | undefined;
  const off = (options: TsJestOptions | undefined, from: string): Record<string, unknown> => ({
    ...options,
    diagnostics: false,
    compiler: alwaysEmitting(options?.compiler ?? shared?.compiler ?? 'typescript', from, tempFolder),
  });
  return {
    ...config,
    transform: config.transform.map((entry) =>
      isTsJest(entry) ? [entry[0], entry[1], off(entry[2], entry[1])] : entry,
    ),
    // For a transformer of the project's own that wraps it.
    globals: { ...config.globals, 'ts-jest': off(shared, path.join(config.rootDir, 'package.json')) },
  };
}

/** A module that is the project's TypeScript, but for `noEmitOnError`. No option of ts-jest's overrides a tsconfig that it is given by path. */
function alwaysEmitting(compiler: string, from: string, tempFolder: string): string {
  // Most projects never ask for it, and need not have it.
  const load = (): TypeScript => createRequire(from)(compiler) as TypeScript;
  const parseJsonConfigFileContent: TypeScript['parseJsonConfigFileContent'] = (...args) => {
    const parsed = load().parseJsonConfigFileContent(...args);
    return { ...parsed, options: { ...parsed.options, noEmitOnError: false } };
  };
  let loaded: TypeScript | undefined;
  const get = (own: object, key: string): unknown => Reflect.get(key in own ? own : (loaded ??= load()), key);
  const name = `typescript-${stableHash(compiler, from)}`;
  return moduleFor(tempFolder, name, new Proxy({ parseJsonConfigFileContent }, { get }));
}

export function openCompiler(install: Install, config: ProjectConfig): (question: Question) => Promise<Transformed> {
  const { requireOrImportModule } = jestPackages(install)<{
    requireOrImportModule(file: string): Promise<Transformer>;
  }>('jest-util');
  const configString = JSON.stringify(config);
  const transformers = new Map<number, Transformer>();
  return async ({ index, file, source, supports }) => {
    const [, module, transformerConfig = {}] = config.transform[index]!;
    if (!transformers.has(index)) {
      const loaded = await requireOrImportModule(module);
      transformers.set(index, (await loaded.createTransformer?.(transformerConfig)) ?? loaded);
    }
    const transformer = transformers.get(index)!;
    const options = {
      ...supports,
      instrument: false,
      config,
      configString,
      transformerConfig,
      cacheFS: new Map([[file, source]]),
    };
    const isAsync = transformer.processAsync && (supports.supportsStaticESM || !transformer.process);
    const { code, map } = await transformer[isAsync ? 'processAsync' : 'process']!(source, file, options);
    return { code, map };
  };
}
