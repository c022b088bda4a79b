// Charts that share one axis of time, and the marks that are drawn on them.
'use strict';

const LINES =
    [{ink: 'first', dashes: []}, {ink: 'second', dashes: [7, 3]}, {ink: 'faint', dashes: [2, 3]}];
const TICKS =
    [0.01, 0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 10800, 21600, 43200];
TICKS.push(...[1, 2, 5, 10, 30, 60, 180, 365, 730].map((days) => days * 86400));

const timeAxis = {
  whole: [0, 1],
  shown: [0, 1],
  charts: [],
  onChange() {},
  show(from, to) {
    const length = Math.min(this.whole[1], Math.max(to - from, this.whole[1] / 1e5));
    const start = Math.max(0, Math.min(from, this.whole[1] - length));
    this.shown = [start, start + length];
    for (const {graph, valueRange} of this.charts)
      graph.updateOptions({dateWindow: this.shown, valueRange});
    this.onChange();
  },
};

function timeTicks(from, to, pixels) {
  const step =
      TICKS.find((each) => (each / (to - from)) * pixels >= (pixels < 400 ? 50 : 90)) ?? to - from;
  const ticks = [];
  for (let i = Math.ceil(from / step); i * step <= to; ++i)
    ticks.push({v: i * step, label: inWords.seconds(i * step, step)});
  return ticks;
}

function valueTicks(unit) {
  return (low, high, pixels) => {
    const scale = unit === 'bytes' ? 1024 ** Math.max(0, Math.floor(Math.log2(high) / 10)) : 1;
    const least = (high / scale) * (34 / pixels);
    const power = 10 ** Math.floor(Math.log10(least));
    let step = [1, 2, 5, 10].find((each) => each * power >= least) * power * scale;
    if (unit === 'count' && high >= 1) step = Math.max(1, step);
    return Array.from(
        {length: Math.floor(high / step) + 1},
        (_, i) => ({v: i * step, label: inWords[unit](i * step)}));
  };
}

function addFigure(parent, title, note) {
  const figure = addElement(parent, 'figure');
  addElement(figure, 'h3', title);
  if (note) addElement(figure, 'p', note);
  return figure;
}

// `entries` are pairs of a name and a function that draws its sample on 26 by 12 pixels.
function addLegend(figure, entries) {
  const legend = addElement(figure, 'div', '', 'legend');
  for (const [name, draw] of entries) {
    const entry = addElement(legend, 'span');
    draw(Object.assign(addElement(entry, 'canvas'), {width: 26, height: 12}).getContext('2d'));
    entry.append(name);
  }
  return legend;
}

function strokeLine(context, ink, width, dashes, ...ends) {
  context.save();
  Object.assign(context, {strokeStyle: ink, lineWidth: width});
  context.setLineDash(dashes);
  context.beginPath();
  context.moveTo(ends[0], ends[1]);
  context.lineTo(ends[2], ends[3]);
  context.stroke();
  context.restore();
}

const lineEntries = (names) => names.map(
    (name, i) =>
        [name,
         (context) => strokeLine(context, colour(LINES[i].ink), 2, LINES[i].dashes, 0, 6, 26, 6)]);

function drawStorm(context, left, top, width, height) {
  context.fillStyle = `${colour('storm')}38`;
  context.fillRect(left, top, width, height);
  context.fillStyle = colour('ink');
  context.fillRect(left, top, width, 4);
}

function drawDot(context, x, y, radius, fill, outline) {
  Object.assign(context, {fillStyle: fill, strokeStyle: outline, lineWidth: 1});
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
}

// `rows` are [x, value...]. `draw` paints below the lines, and `describe` words a point.
function addPlot(figure, {
  rows,
  names = [''],
  unit = 'count',
  top,
  height = 150,
  margin = 104,
  draw,
  describe,
  options = {},
  axes = {}
}) {
  const plot = addElement(figure, 'div', '', 'plot');
  plot.style.height = `${height}px`;
  plot.setAttribute('role', 'img');
  plot.setAttribute('aria-label', figure.firstChild.textContent);
  const valueRange = [0, top ?? 1.08 * (Math.max(...rows.flatMap((row) => row.slice(1))) || 1)];
  const labels = names.map((_, i) => `y${i}`);
  const graph = new Dygraph(plot, rows, {
    labels: ['x', ...labels],
    series: Object.fromEntries(labels.map(
        (label, i) => [label, {color: colour(LINES[i].ink), strokePattern: LINES[i].dashes}])),
    valueRange,
    strokeWidth: 1.6,
    legend: 'never',
    rightGap: 24,
    highlightCircleSize: 0,
    gridLineColor: colour('rule'),
    gridLineWidth: 1,
    axisLineColor: colour('faint'),
    axes: {
      x: {ticker: timeTicks, drawGrid: false, axisLabelWidth: 90, ...axes.x},
      y: {ticker: valueTicks(unit), axisLabelWidth: margin, ...axes.y}
    },
    underlayCallback(context, area, self) {
      context.save();
      context.beginPath();
      context.rect(area.x, area.y, area.w, area.h);
      context.clip();
      draw?.(context, area, self);
      context.restore();
    },
    ...options,
  });
  plot.addEventListener('mousemove', (event) => {
    const box = plot.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    const text = x < graph.getArea().x ?
        '' :
        plot.describeMark?.(x, y) || describe(...graph.toDataCoords(x, y));
    showTip(text, event.clientX, event.clientY);
  });
  plot.addEventListener('mouseleave', () => showTip('', 0, 0));
  return {plot, graph, valueRange};
}

function addTimePlot(figure, spec) {
  const describeRow = (time) => {
    const row = spec.rows.find((each) => each[0] >= time) ?? spec.rows.at(-1);
    const words = (value) => [value].flat().map(inWords[spec.unit ?? 'count']).join(' / ');
    return [
      `At ${inWords.seconds(row[0])}`,
      ...spec.names.map((name, i) => `${name}: ${words(row[i + 1])}`)
    ].join('\n');
  };
  const chart = addPlot(figure, {
    ...spec,
    describe: (time, value) =>
        (spec.describe ?? describeRow)(time, value) + (spec.remark?.(time) ?? ''),
    options: {
      dateWindow: timeAxis.shown,
      zoomCallback: (from, to) => timeAxis.show(from, to),
      ...spec.options,
    },
  });
  chart.plot.addEventListener('dblclick', () => timeAxis.show(...timeAxis.whole));
  timeAxis.charts.push(chart);
  return chart;
}

// Lets the pointer and the arrow keys reach each split of a chart. `heightOf` gives its value
// there.
function addSplitTips({plot, graph}, splits, heightOf) {
  if (splits.length === 0) return;
  const ring = Object.assign(addElement(plot, 'div', '', 'ring'), {hidden: true});
  const placeOf = (split) => graph.toDomCoords(split.time, heightOf(split));
  let current = null;
  const pick = (split) => {
    current = split;
    ring.hidden = !split;
    if (!split) return '';
    [ring.style.left, ring.style.top] = placeOf(split).map((at) => `${at}px`);
    return `Split at ${inWords.seconds(split.time, 1)} on server ${split.server}, at the key '${
        split.key}':\n${split.reason}.`;
  };
  const inView = () =>
      splits.filter(({time}) => time >= timeAxis.shown[0] && time <= timeAxis.shown[1]);
  const step = (by) => {
    const shown = inView();
    const text = pick(shown[Math.max(0, Math.min(shown.length - 1, shown.indexOf(current) + by))]);
    const box = ring.getBoundingClientRect();
    showTip(text, box.left + 9, box.top + 9);
  };
  plot.describeMark = (x, y) => {
    const distance = (split) => Math.hypot(placeOf(split)[0] - x, placeOf(split)[1] - y);
    const near = inView().filter((split) => distance(split) < 9);
    return pick(near.sort((a, b) => distance(a) - distance(b))[0]);
  };
  plot.tabIndex = 0;
  plot.setAttribute('role', 'application');
  plot.addEventListener('focus', () => requestAnimationFrame(() => step(0)));
  plot.addEventListener('keydown', (event) => {
    const by = {ArrowRight: 1, ArrowLeft: -1}[event.key];
    if (!by) return;
    event.preventDefault();
    step(by);
  });
  for (const name of ['blur', 'mouseleave'])
    plot.addEventListener(name, () => showTip(pick(null), 0, 0));
}
