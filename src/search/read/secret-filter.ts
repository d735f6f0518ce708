import os from 'node:os';
import path from 'node:path';
import { FRAMEWORK_VARIABLES } from '../../frameworks/conventions.js';
import { repositoryTop } from '../../project/copy/repository-top.js';
import { isInside } from '../../project/paths.js';
import { ENV_FILE } from '../../project/private-files.js';
import { isOrdinary, unexplainedWords, type Secrets } from '../../project/secrets.js';
import type { Literals } from '../inputs/api.js';
import { isComposite, isPrimitive, mapValue, type Value } from '../scenario/scenario.js';
import type { RecordedCall } from '../worker/recorder.js';

/** Keeps private values out of the inputs that the search starts from, and out of what it finds. */
export interface SecretFilter {
  calls(calls: RecordedCall[]): RecordedCall[];
  literals(literals: Literals): Literals;
  /** Whether a test or a result may show a secret. With `sawReal`, the set-up had real values to hand to a package. */
  mayShowSecret(text: string, sawReal: boolean): boolean;
}

/** As a name of ours is, such as `toStrictEqual`, and a hash is not. */
const isWordy = (word: string): boolean => word.split(/(?<=[a-z]{2})(?=[A-Z][a-z])/).every(isOrdinary);

/** Gives the variable's name, unless the code takes the environment as a whole. */
const READS_ENV = /\benv(?:\??\.|\[['"`])(\w+)|\b(?:process|meta)\.env\b(?!\??\.|\[['"`])/g;
const PUBLIC_VARIABLES = ['NODE_ENV', 'CI', 'TZ', ...FRAMEWORK_VARIABLES];
const BYTES = /^(Buffer|(Ui|I)nt\d+Array)$/;

/**
 * The suite runs with the real environment, and may pass its code anything that it makes of a secret. So where the
 * project can get at one, an argument stays only if the project's code spells out each of its words.
 */
export function openSecretFilter(secrets: Secrets, root: string): SecretFilter {
  const unexplained = unexplainedWords(secrets);
  const text = secrets.publicText();
  const namesVariable = [...text.matchAll(READS_ENV)].some(
    ([, name]) => name === undefined || (secrets.variables.has(name) && !PUBLIC_VARIABLES.includes(name)),
  );
  const isInReach = (file: string): boolean =>
    !isInHome(file, root) && (ENV_FILE.test(path.basename(file)) || text.includes(path.parse(file).name));
  const isExposed = namesVariable || secrets.files.some(isInReach);
  const isPrivate = (value: string): boolean =>
    secrets.redact(value) !== value || (isExposed && unexplained(value).length > 0);
  const isPrivateNumber = (value: number | bigint): boolean =>
    String(value).replace(/\..*|\D/g, '').length >= 4 && isPrivate(String(value));

  const filtered = (value: Value): Value => {
    if (typeof value === 'string') return isPrivate(value) ? 'text' : value;
    if (typeof value === 'number' || typeof value === 'bigint')
      return isPrivateNumber(value) ? (typeof value === 'number' ? 1 : 1n) : value;
    if (isPrimitive(value)) return value;
    if (value.kind === 'function')
      return secrets.redact(value.source) === value.source ? value : { kind: 'spy', items: [undefined] };
    if (!isComposite(value)) return value;
    const [bytes] = value.items;
    if (BYTES.test(value.name ?? '') && isComposite(bytes)) {
      const isSpelt =
        text.includes(bytes.items.join(', ')) || !isPrivate(Buffer.from(bytes.items as number[]).toString('latin1'));
      return isSpelt ? value : { ...value, items: [{ ...bytes, items: bytes.items.map(() => 0) }] };
    }
    return value.keys
      ? { ...value, keys: value.keys.map((key, index) => (isPrivate(key) ? `key${index}` : key)) }
      : value;
  };
  const isOpen = (value: string | number): boolean => secrets.redact(String(value)) === String(value);

  return {
    calls: (calls) =>
      calls.map(({ step, test }) => ({
        test,
        step: { ...step, args: step.args.map((arg) => mapValue(arg, filtered)) },
      })),
    // Constants are followed into any file, also one that git ignores.
    literals: ({ strings, numbers, keys }) => ({
      strings: strings.filter(isOpen),
      numbers: numbers.filter(isOpen),
      keys: keys.filter(isOpen),
    }),
    mayShowSecret: (shown, sawReal) =>
      !isOpen(shown) || (sawReal && isExposed && unexplained(shown).some((word) => word.length >= 6 && !isWordy(word))),
  };
}

/** Tests get a home folder of their own, so they do not see what lies in the user's. */
function isInHome(file: string, root: string): boolean {
  return !isInside(repositoryTop(root), file) && isInside(os.homedir(), file);
}
