// Bundles the scorecard's script, which src/report/html inlines. Rolldown's own command would print into `npm pack`'s output.
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';

await build({
  cwd: fileURLToPath(new URL('..', import.meta.url)),
  input: 'assets/report/main.js',
  output: { file: 'dist/assets/report.js' },
});
