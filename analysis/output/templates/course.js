// The charts of one run's course.
'use strict';

const LOAD_DASHES = [3, 3];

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
