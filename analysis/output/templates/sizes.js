// The charts of sizes against thresholds.
'use strict';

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
  return addPlot(figure, {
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
