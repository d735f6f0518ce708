// The parts of an offered command that repeat how the project's own script starts its framework.
import type { ShownLaunch, TestSetup } from '../model/project.js';
import { shellWord } from '../model/shell.js';

/** Some of a command's files, from the folder of the launch that runs them. */
export interface Share {
  launch?: ShownLaunch;
  files: string[];
  /** As the framework names them. */
  projects: string[];
}

export function shareOut({ launches }: TestSetup, files: { file: string; project?: string }[]): Share[] {
  const shares = new Map<ShownLaunch | undefined, Share>();
  for (const { file, project } of files) {
    const launch =
      launches?.find(({ projects }) => projects.some(([name]) => name === project)) ??
      launches?.find((each) => each.files?.includes(file)) ??
      launches?.findLast(({ dir }) => file.startsWith(`${dir}/`)) ??
      launches?.[0];
    const share = shares.get(launch) ?? { launch, files: [], projects: [] };
    shares.set(launch, share);
    share.files.push(launch?.dir ? seenFrom(launch.dir, file) : file);
    const own = launch ? launch.projects.find(([name]) => name === project)?.[1] : project;
    if (own && !share.projects.includes(own)) share.projects.push(own);
  }
  return shares.size > 0 ? [...shares.values()] : [{ launch: launches?.[0], files: [], projects: [] }];
}

/** `direct` follows the launcher of the project's tools, and `byScript` the name of a script. Both end with `rest`. */
export function launchCommand(
  { exec }: TestSetup,
  launch: ShownLaunch | undefined,
  { direct, byScript, rest }: Record<'direct' | 'byScript' | 'rest', string[]>,
): string {
  const variables = (launch?.variables ?? []).map(([name, value]) => `${name}=${shellWord(value)}`);
  const start = launch?.script
    ? [scriptCommand(exec, launch.script), ...(exec === 'npx' ? ['--'] : []), ...byScript]
    : [exec, ...direct, ...(launch?.flags ?? []).map(shellWord)];
  const command = [...variables, ...start, ...rest].join(' ');
  return launch?.dir ? `(cd ${shellWord(launch.dir)} && ${command})` : command;
}

export function scriptCommand(exec: string, script: string): string {
  return `${exec === 'npx' ? 'npm' : exec.split(' ')[0]} run ${shellWord(script)}`;
}

/** A framework takes a part of a path for a filter, so one that is not below the folder loses its way there. */
function seenFrom(dir: string, file: string): string {
  return file.startsWith(`${dir}/`) ? file.slice(dir.length + 1) : file;
}
