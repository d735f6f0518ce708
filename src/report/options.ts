export const FORMATS = ['text', 'json', 'markdown', 'sarif', 'github', 'gitlab', 'agent'] as const;

export type Format = (typeof FORMATS)[number];

export interface RenderOptions {
  color?: boolean;
  /** The report folder, as it should be shown to the user. */
  outDir?: string;
  columns?: number;
  /** The project's folder inside its repository, as `git rev-parse --show-prefix` prints it. CI systems place findings by it. */
  pathPrefix?: string;
}
