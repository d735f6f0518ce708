const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** The pointer or the arrow keys choose a run, and every chart shows its figures. */
export function startCharts(charts) {
  const figures = [...charts.querySelectorAll('[data-values]')].map((node) => ({
    node,
    values: JSON.parse(node.dataset.values),
  }));
  const runs = figures[0].values.length;
  let chosen = 0;

  function choose(index) {
    chosen = Math.max(0, Math.min(runs - 1, index));
    for (const { node, values } of figures) node.textContent = values[chosen];
    for (const point of charts.querySelectorAll('[data-run]'))
      point.classList.toggle('chosen', Number(point.dataset.run) === chosen);
  }

  for (const chart of charts.querySelectorAll('.chart')) {
    const chooseUnder = ({ clientX }) => {
      const { left, width } = chart.getBoundingClientRect();
      choose(Math.floor(((clientX - left) / width) * runs));
    };
    chart.addEventListener('pointermove', chooseUnder);
    chart.addEventListener('pointerdown', chooseUnder);
  }
  charts.querySelector('.plot').addEventListener('keydown', (event) => {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    choose(chosen + STEPS[event.key]);
  });
  choose(runs - 1);
  charts.querySelector('.readout').setAttribute('aria-live', 'polite');
}
