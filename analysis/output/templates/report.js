// Lays out the report's charts and controls.
'use strict';

const data = JSON.parse(document.getElementById('data').textContent);
const chosen = {
  run: 0,
  table: 0
};
let sizesChart = null;

function addBands(parent) {
  const count = data.bands.length;
  if (count === 0) return;
  addElement(parent, 'h2', count > 1 ? 'The variants side by side' : 'Over the seeds');
  addElement(
      parent, 'p',
      `The line is the median of ${
          data.seeds} seeds, and the band reaches from the lowest to the highest.` +
          (count < data.variantCount ? ` ${count} of ${data.variantCount} variants are drawn.` :
                                       ''));
  data.bandKinds.forEach(({title, unit}, kind) => {
    addElement(parent, 'h3', title);
    const row = addElement(parent, 'div', '', 'side-by-side');
    const top = 1.08 *
        (Math.max(...data.bands.flatMap(({kinds}) => kinds[kind].map((band) => band[2]))) || 1);
    // All cells must be there before a chart measures its own.
    const figures = data.bands.map(({name}) => addFigure(row, name));
    data.bands.forEach(({step, kinds}, i) => {
      const rows = kinds[kind].map((band, index) => [(index + 1) * step, band]);
      if (rows.length === 0) return;
      addTimePlot(figures[i], {
        rows,
        names: ['lowest / median / highest'],
        unit,
        top,
        height: 120,
        margin: 52,
        options: {customBars: true, fillAlpha: 0.3}
      });
    });
  });
}

function addChoice(parent, title, names, key) {
  if (names.length < 2) return;
  const select = addElement(addElement(parent, 'label', `${title} `), 'select');
  for (const name of names) addElement(select, 'option', name);
  select.id = `${key}-choice`;
  select.selectedIndex = chosen[key];
  select.addEventListener('change', () => {
    chosen[key] = select.selectedIndex;
    drawPage();
    document.getElementById(select.id).focus({preventScroll: true});
  });
}

function addControls(parent, run) {
  addChoice(
      parent, data.runs.length < data.variantCount ? 'First variants' : 'Variant',
      data.runs.map(({name}) => name), 'run');
  addChoice(
      parent, run.tables.length < run.tableCount ? 'Busiest tables' : 'Table',
      run.tables.map(({name}) => name), 'table');
  // In lengths of what is shown, from its start.
  const moves = {
    'Zoom in': [0.25, 0.75],
    'Zoom out': [-0.5, 1.5],
    'Earlier': [-0.5, 0.5],
    'Later': [0.5, 1.5],
    'Whole run': [-1e6, 1e6]
  };
  for (const [name, ends] of Object.entries(moves)) {
    addElement(parent, 'button', name).addEventListener('click', () => {
      const [from, to] = timeAxis.shown;
      timeAxis.show(...ends.map((end) => from + end * (to - from)));
    });
  }
  const label = addElement(parent, 'span');
  timeAxis.onChange = () => {
    const [from, to] = timeAxis.shown.map(
        (time) => inWords.seconds(time, (timeAxis.shown[1] - timeAxis.shown[0]) / 50));
    label.textContent = `${from} to ${to}. Drag across a chart to zoom.`;
  };
  timeAxis.onChange();
}

function drawPage() {
  const scrolled = scrollY;
  for (const {graph} of [...timeAxis.charts.splice(0), ...(sizesChart ? [sizesChart] : [])])
    graph.destroy();
  const [controls, section, bands] =
      ['controls', 'run', 'bands'].map((id) => document.getElementById(id));
  for (const element of [controls, section, bands]) element.replaceChildren();

  const run = data.runs[chosen.run];
  chosen.table = Math.min(chosen.table, run.tables.length - 1);
  const table = run.tables[chosen.table];
  if (data.runs.length > 1 || data.seeds > 1)
    addElement(section, 'h2', `${run.name}, with seed ${run.seed}`);
  addControls(controls, run);
  if (run.duration > 0) {
    addRegions(section, run);
    addKeyMap(section, run, table);
    addServers(section, run);
    addQueues(section, run);
    addSplitSizes(section, run, table);
  }
  sizesChart = addSizes(section, table);
  addBands(bands);
  scrollTo(0, scrolled);
}

timeAxis.whole = timeAxis.shown = [0, data.duration || 1];
drawPage();
document.body.dataset.drawnAfterMs = Math.round(performance.now());
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', drawPage);
