import { inputsOf, type Scenario } from '../scenario/scenario.js';
import { isComposite, mapValue, type Value } from '../scenario/value.js';

const PLACEHOLDER = /^(foo|bar|baz|qux|foobar|asdf|blah|lorem|dummy|stuff|test|abc|xyz|temp|tmp|[a-z]|([a-z])\2{2,})$/i;
const REAL_WORDS = ['apple', 'pear', 'plum', 'cherry', 'lemon', 'mango'];

export const isPlaceholder = (value: Value): value is string => typeof value === 'string' && PLACEHOLDER.test(value);

/** The scenario with one placeholder turned into a real word, wherever it stands as a value, a key or a part of a path. */
export function* withRealWords(scenario: Scenario): Generator<Scenario> {
  const texts = inputsOf(scenario).flatMap((part) => (isComposite(part) ? (part.keys ?? []) : [part]));
  const word = REAL_WORDS.find((each) => !texts.includes(each));
  for (const placeholder of word ? new Set(texts.filter(isPlaceholder)) : []) {
    const renamed = (text: string): string => text.replace(new RegExp(`\\b${placeholder}\\b`, 'g'), word!);
    const rename = (part: Value): Value =>
      typeof part === 'string'
        ? renamed(part)
        : isComposite(part) && part.keys
          ? { ...part, keys: part.keys.map(renamed) }
          : part;
    yield scenario.map((step) => ({ ...step, args: step.args.map((arg) => mapValue(arg, rename)) }));
  }
}
