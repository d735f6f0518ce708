import { changeOf, excerpt } from './code.js';
import { data } from './data.js';
import { button, disclosure, element, labelled, placeOf, prose, tag } from './dom.js';
import { countOptions, search, watchFilters } from './filters.js';
import { pager } from './paging.js';
import { showInSource } from './viewer.js';

/** What a mutant changed, and what would catch it. */
export function mutantFacts(mutant) {
  const { witness, nearest_test: nearest } = mutant;
  return [
    labelled('The change', changeOf(mutant)),
    witness &&
      labelled(
        'An input that tells them apart',
        element(
          'p.witness',
          element('code', witness.call),
          ' gives ',
          element('code', witness.original),
          ', but with the change ',
          element('code', witness.mutated),
        ),
      ),
    nearest && labelled('Nearest test', element('p', nearest.test, ' ', placeOf(nearest))),
    element(
      'p',
      button('button', 'Show in the source', () => showInSource(mutant.id, { select: true })),
    ),
  ];
}

function editInBrief({ original, replacement }) {
  const brief = (code) => {
    const characters = [...code.replace(/\s+/g, ' ')];
    return characters.length > 56 ? `${characters.slice(0, 55).join('')}…` : characters.join('');
  };
  return [brief(original), element('span.muted', replacement.trim() ? ' → ' : ' → removed'), brief(replacement)];
}

function mutantRow(mutant) {
  const summary = [
    element(
      'span.grow',
      element('code.snippet', editInBrief(mutant)),
      element('span.note', placeOf(mutant), ` · ${mutant.mutator}`),
    ),
    tag(data.gaps[mutant.gap], mutant.gap === 'not-measured' ? 'plain' : 'warn'),
  ];
  return disclosure('details.mutant', summary, () => [
    prose(mutant.detail),
    excerpt(mutant),
    mutantFacts(mutant),
    element(
      'p.muted.small',
      `${mutant.engine} mutant ${mutant.id}${mutant.widened ? ', from around the change: it never blocks' : ''}`,
    ),
  ]);
}

function mutantsFor({ code, gap }) {
  const uncaught = data.mutants.filter((mutant) => (gap ? mutant.gap === gap : mutant.gap));
  return search(uncaught, code, (each) => [
    `${each.file_path}:${each.line_number}`,
    each.original,
    each.replacement,
    each.mutator,
    each.id,
  ]);
}

export function startMutants(section) {
  const holder = element('div.card.rows');
  const list = pager({ holder, draw: mutantRow, first: 8 });
  section.querySelector('.list').append(holder, list.foot);
  const form = section.querySelector('form');
  watchFilters(form, (values) => {
    list.show(mutantsFor(values), 'mutant');
    countOptions(form, values, mutantsFor, ({ gap }) => gap);
  });
}
