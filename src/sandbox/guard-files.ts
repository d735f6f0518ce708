// The files through which the guard gets into each process of a sandbox, and tells what it saw there.
import fs from 'node:fs';
import { shellWord } from '../model/shell.js';
import { builtModule } from '../project/own-package.js';
import { guardFiles, preloadOption, type Bounds, type LoggedAct } from './bounds.js';
import type { InputOptions } from './guard/inputs.js';

/** A test may start a Node that is too old to load the guard, and must not fail for that. */
export function preloadText(bounds: Bounds, inputs: InputOptions, hook = ''): string {
  const install = JSON.stringify(builtModule('sandbox/guard/install.js'));
  const args = JSON.stringify([bounds, inputs, hook !== '']).slice(1, -1);
  return `if (process.features.require_module) { require(${install}).installGuard(${args}); ${hook} }\n`;
}

/** Stands in for `node`, and starts the next one on the search path with the guard. */
export function nodeShimText(scratch: string): string {
  return `#!/bin/sh
guard=${shellWord(preloadOption(scratch))} here=${shellWord(`${guardFiles(scratch).bin}:`)}
case $NODE_OPTIONS in *"$guard"*) ;; *) export NODE_OPTIONS="$guard $NODE_OPTIONS" ;; esac
case $PATH in *"$here"*) PATH=\${PATH%%"$here"*}\${PATH#*"$here"} ;; esac
exec node "$@"
`;
}

/** Returns a function that adds what the guards have logged since to one list, and gives that list. */
export function followLog(file: string): () => LoggedAct[] {
  const logged: LoggedAct[] = [];
  let position = 0;
  return () => {
    if (fs.statSync(file).size === position) return logged;
    const bytes = fs.readFileSync(file);
    const end = bytes.lastIndexOf('\n') + 1;
    for (const line of bytes.subarray(position, end).toString().split('\n'))
      if (line) logged.push(JSON.parse(line) as LoggedAct);
    position = end;
    return logged;
  };
}
