import type { Config } from '../../model/project.js';

export type UserConfig = Partial<Omit<Config, 'allow'> & { allow: Partial<Config['allow']> }>;

/** Gives a config file its types. */
export function defineConfig(config: UserConfig): UserConfig {
  return config;
}
