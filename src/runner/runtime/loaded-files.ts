import { Session } from 'node:inspector';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const { cache } = createRequire(import.meta.url);

/** The modules that Node has loaded in this thread. Only its debugger knows the ES modules among them. */
export function loadedFiles(): string[] {
  const names = Object.keys(cache);
  const session = new Session();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => names.push(params.url));
  session.post('Debugger.enable');
  session.disconnect();
  const files = names.map((name) => (name.startsWith('file:') ? fileURLToPath(name) : name));
  return [...new Set(files.filter((file) => path.isAbsolute(file)))];
}
