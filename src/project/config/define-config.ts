import type { Config } from '../../model/project.js';

export type UserConfig = Partial<Config>;

/** Gives a config file its types. */
export function defineConfig(config: UserConfig): UserConfig {
  return config;
}
