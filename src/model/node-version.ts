/** As `engines` has it. The guard and the workers load ES modules with `require`. */
const WORKING = 'Node 20.19 or a later 20, or 22.12 or later';

/** Null when this version of Node will do. It must load on any Node, so it imports nothing. */
export function nodeProblem(version: string): string | null {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  const works = major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19);
  return works ? null : `This is Node ${version}, and test-architect needs ${WORKING}.`;
}
