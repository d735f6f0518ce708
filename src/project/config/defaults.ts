import type { Config } from '../../model/project.js';

export const DEFAULT_CONFIG: Config = {
  sources: null,
  exclude: [],
  core: [],
  threshold: 70,
  rules: {},
  assertionHelpers: [],
  mutators: [],
  buildCommand: null,
  runner: null,
  vitestConfig: null,
  jestConfig: null,
  testScript: 'test',
  memoryLimitMb: 1024,
  allow: { paths: [], hosts: [] },
};

export type UserConfig = Partial<Omit<Config, 'allow'> & { allow: Partial<Config['allow']> }>;

/** Gives a config file its types. */
export function defineConfig(config: UserConfig): UserConfig {
  return config;
}
