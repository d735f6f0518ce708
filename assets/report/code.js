import { data, linesByFile } from './data.js';
import { disclosure, element } from './dom.js';

const LONGEST_CHANGE = 12;

function codeLine(kind, gutter, text) {
  return element(`span.line.${kind}`, element('span.gutter', gutter), element('span', text));
}

/** Takes off the indentation that all the lines share. */
function outdent(lines) {
  const depth = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return lines.map((line) => line.slice(depth));
}

export function excerpt({ file_path, line_number }) {
  const quoted = linesByFile.get(file_path);
  if (quoted?.[line_number] === undefined) return null;
  const { before, after } = data.lines;
  const numbers = Array.from({ length: before + after + 1 }, (_, index) => line_number - before + index).filter(
    (number) => number in quoted,
  );
  const texts = outdent(numbers.map((number) => quoted[number]));
  return element(
    'pre.code.excerpt',
    numbers.map((number, index) =>
      number === line_number ? codeLine('here', `▸ ${number}`, texts[index]) : codeLine('same', number, texts[index]),
    ),
  );
}

export function changeOf({ original, replacement }) {
  const side = (kind, sign, text) => {
    const [first, ...rest] = text.split(/\r?\n/);
    const lines = [first, ...outdent(rest)];
    const shown = lines.length > LONGEST_CHANGE ? [...lines.slice(0, LONGEST_CHANGE - 1), '…'] : lines;
    return shown.map((line) => codeLine(kind, sign, line));
  };
  return element('pre.code.change', side('removed', '−', original), side('added', '+', replacement || '(nothing)'));
}

/** A rule's example, with the lines that differ marked. */
export function beforeAndAfter({ example }) {
  const side = (label, kind, sign, text, other) => {
    const shared = new Set(other.split('\n').map((line) => line.trim()));
    const lines = text
      .trim()
      .split('\n')
      .map((line) => (shared.has(line.trim()) ? codeLine('same', '', line) : codeLine(kind, sign, line)));
    return element('div', element('p.label', label), element('pre.code', lines));
  };
  return [
    element(
      'div.pair',
      side('Before', 'removed', '−', example.before, example.after),
      side('After', 'added', '+', example.after, example.before),
    ),
    example.subject.trim() &&
      disclosure('details.fold', 'The code that this example tests', () =>
        element('pre.command', example.subject.trim()),
      ),
  ];
}
