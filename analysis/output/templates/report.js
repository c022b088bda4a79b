// Lays out the report's charts and controls.
'use strict';

const data = JSON.parse(document.getElementById('data').textContent);
const chosen = {
  run: 0,
  table: 0
};
const LOAD_DASHES = [3, 3];
let sizesChart = null;

// Storms and loads are drawn behind every chart of a run.
function backdrop(run) {
  const stormsAt = (time) => run.storms.filter(([from, to]) => {
    const slack = (timeAxis.shown[1] - timeAxis.shown[0]) / 300;
    return time >= from - slack && time <= to + slack;
  });
  return {
    draw(context, area, graph) {
      for (const [from, to] of run.storms) {
        const left = graph.toDomXCoord(from);
        drawStorm(context, left, area.y, Math.max(4, graph.toDomXCoord(to) - left), area.h);
      }
      drawLoads(context, area, graph, run, colour('ink'));
    },
    remark: (time) =>
        stormsAt(time)
            .map(([, , splits, reason]) => `\nA storm of ${splits} splits: ${reason}.`)
            .join(''),
  };
}

function drawLoads(context, area, graph, run, ink) {
  for (const x of run.loads.map((time) => graph.toDomXCoord(time)))
    strokeLine(context, ink, 1, LOAD_DASHES, x, area.y, x, area.y + area.h);
}

function addRegions(parent, run) {
  const figure = addFigure(parent, 'Regions');
  addLegend(figure, [
    ...lineEntries(['regions']),
    [
      run.storms.length > 0 ? 'split storm' : 'split storm (none)',
      (context) => drawStorm(context, 4, 0, 18, 12)
    ],
    ...(run.loads.length > 0 ? [[
      'bulk load', (context) => strokeLine(context, colour('ink'), 1, LOAD_DASHES, 13, 0, 13, 12)
    ]] :
                               []),
  ]);
  addTimePlot(figure, {
    rows: [[0, run.firstRegions], ...run.steps.map((step) => step.slice(0, 2))],
    names: ['regions'],
    ...backdrop(run)
  });
}

function addKeyMap(parent, run, table) {
  const {map, splits, splitCount} = table;
  const total = map.edges.at(-1);
  const figure = addFigure(
      parent, `Writes to ${table.name}, by key and time`,
      'Keys ascend downwards, and each region of the run\'s end has the same height. ' +
          (splits.length < splitCount ?
               `${inWords.count(splits.length)} of ${
                   inWords.count(splitCount)} splits are drawn; events.csv has all. ` :
               '') +
          (splitCount > 0 ? 'Point at a split, or use Tab and the arrow keys, for its reason.' :
                            ''));
  const chart = addMap(figure, {
    map,
    edges: map.edges,
    duration: run.duration,
    height: 380,
    unit: 'writes a second in a row of the map',
    legend: [['split', (context) => drawDot(context, 13, 6, 3.5, '#fff', '#000')]],
    tickOf: (row) => [map.edges[row], map.labels[row] || 'first key'],
    nameOf: (row) => `From the key '${map.labels[row]}'`,
    draw(context, area, graph) {
      drawLoads(context, area, graph, run, '#fff');
      const places = splits.map((split) => graph.toDomCoords(split.time, total - split.place));
      const lines = area.h / total >= 4 ? places.filter((_, i) => splits[i].lasts) : [];
      for (const [x, y] of lines) strokeLine(context, '#ffffff70', 1, [], x, y, area.x + area.w, y);
      for (const [x, y] of places)
        drawDot(context, x, y, splits.length > 400 ? 1.8 : 3, '#fff', '#000');
    },
  });
  addSplitTips(chart, splits, (split) => total - split.place);
}

function addServers(parent, run) {
  const names = ['busiest server', 'median', 'quietest'];
  const figure = addFigure(parent, 'Writes a second, by server');
  addLegend(figure, lineEntries(names));
  addTimePlot(
      figure,
      {rows: run.steps.map((step) => [step[0], ...step.slice(2, 5)]), names, ...backdrop(run)});

  const map = run.serverMap;
  const group = map.serversInRow;
  const nameOf = (row) =>
      (group > 1 ? `servers ${row * group}-${(row + 1) * group - 1}` : `server ${row}`);
  addMap(figure, {
    map,
    edges: [...map.rows.keys(), map.rows.length],
    duration: run.duration,
    height: Math.min(220, 50 + 12 * map.rows.length),
    unit: group > 1 ? 'writes a second on the busiest' : 'writes a second',
    tickOf: (row) => [row + 0.5, nameOf(row)],
    nameOf,
  });
}

function addQueues(parent, run) {
  const names =
      ['longest compaction queue of a server, when sampled', 'unfinished splits in the cluster'];
  const figure = addFigure(parent, 'Queues');
  addLegend(figure, lineEntries(names));
  addTimePlot(figure, {
    rows: run.steps.map((step, i) => [step[0], step[5], run.unfinished[i]]),
    names,
    ...backdrop(run)
  });
}

// A threshold far above every size would flatten the chart.
function topOf(pairs) {
  const largest = Math.max(1, ...pairs.map(([size]) => size));
  return 1.08 *
      Math.max(
          largest,
          ...pairs.map(([, threshold]) => threshold).filter((each) => each < 50 * largest));
}

function addSplitSizes(parent, run, {name, splits}) {
  if (splits.length === 0) return;
  const figure = addFigure(parent, `The size at which regions of ${name} split`);
  const drawSize = (context, x, y) => drawDot(context, x, y, 2.8, colour('first'), colour('paper'));
  const drawThreshold = (context, x, y) =>
      strokeLine(context, colour('second'), 2, [], x - 5, y, x + 5, y);
  addLegend(figure, [
    ['size', (context) => drawSize(context, 13, 6)],
    ['threshold', (context) => drawThreshold(context, 13, 6)]
  ]);
  const behind = backdrop(run);
  const chart = addTimePlot(figure, {
    rows: [[0, null], [run.duration, null]],
    unit: 'bytes',
    top: topOf(splits.map(({size, threshold}) => [size, threshold])),
    describe: (time) => behind.remark(time).trim(),
    draw(context, area, graph) {
      behind.draw(context, area, graph);
      for (const {time, threshold} of splits)
        drawThreshold(context, ...graph.toDomCoords(time, threshold));
      for (const {time, size} of splits) drawSize(context, ...graph.toDomCoords(time, size));
    },
  });
  addSplitTips(chart, splits, (split) => split.size);
}

function addSizes(parent, {name, sizes: {bars, stride, regions}}) {
  const top = topOf(bars);
  const figure = addFigure(
      parent, `The regions of ${name} at the end, in key order`,
      (stride > 1 ? `Each bar is the fullest of ${stride} neighbours, of ${
                        inWords.count(regions)} regions. ` :
                    '') +
          (bars.every(([, threshold]) => threshold > top) ?
               'The thresholds are far above the chart.' :
               ''));
  const barAt = (place) => bars[Math.max(0, Math.min(bars.length - 1, Math.floor(place)))];
  const fill = (context, ...box) =>
      Object.assign(context, {fillStyle: `${colour('first')}a0`}).fillRect(...box);
  const cap = (context, ...ends) => strokeLine(context, colour('second'), 2, [], ...ends);
  addLegend(figure, [
    ['size', (context) => fill(context, 6, 0, 14, 12)],
    ['threshold', (context) => cap(context, 4, 6, 22, 6)]
  ]);
  sizesChart = addPlot(figure, {
    rows: [[0, null], [bars.length, null]],
    unit: 'bytes',
    top,
    options: {interactionModel: {}},
    axes: {
      x: {
        ticker(from, to, pixels) {
          const step = Math.ceil((bars.length * 130) / pixels);
          return [...bars.keys()]
              .filter((i) => i % step === 0)
              .map((i) => ({v: i + 0.5, label: asMarkup(bars[i][2] || 'first key')}));
        },
      },
    },
    draw(context, area, graph) {
      const width = area.w / bars.length;
      const inner = width > 4 ? width - 1 : width;
      bars.forEach(([size, threshold], i) => {
        const [x, y] = graph.toDomCoords(i, size);
        fill(context, x, y, inner, area.y + area.h - y);
        cap(context, x, graph.toDomYCoord(threshold), x + inner, graph.toDomYCoord(threshold));
      });
    },
    describe(place) {
      const [size, threshold, key] = barAt(place);
      return `From the key '${key}':\n${inWords.bytes(size)} against ${inWords.bytes(threshold)}`;
    },
  });
}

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
  addSizes(section, table);
  addBands(bands);
  scrollTo(0, scrolled);
}

timeAxis.whole = timeAxis.shown = [0, data.duration || 1];
drawPage();
document.body.dataset.drawnAfterMs = Math.round(performance.now());
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', drawPage);
