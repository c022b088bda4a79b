// Heat maps: rows of keys or servers against time.
'use strict';

// Lightness rises all the way, so the order of the colours shows in grey too.
const HEAT =
    [[8, 6, 24], [62, 16, 104], [146, 40, 104], [222, 82, 58], [250, 166, 28], [252, 252, 176]];

function heatColour(share) {
  const place = Math.max(0, Math.min(0.9999, share)) * (HEAT.length - 1);
  const [below, above] = HEAT.slice(Math.floor(place));
  return below.map((part, i) => part + (above[i] - part) * (place % 1));
}

const rateIn = (map, letter) =>
    (letter === '#' ? 0 : map.top * 2 ** ((letter.charCodeAt(0) - 126) / 7));

// Even load gets a middling colour, and only what is well above it a bright one.
function heatScale(map) {
  let sum = 0;
  for (const row of map.rows) {
    for (const letter of row) sum += rateIn(map, letter) / row.length;
  }
  const mean = sum / map.rows.length || 1;
  const [low, high] = [mean / 6, Math.max(map.top, 6 * mean)];
  return {
    low,
    top: Math.max(map.top, mean),
    shareOf: (rate) =>
        (rate > 0 ? 0.06 + (0.94 * Math.max(0, Math.log(rate / low))) / Math.log(high / low) : 0)
  };
}

function paint(map, scale) {
  const canvas = Object.assign(
      document.createElement('canvas'), {width: map.rows[0].length, height: map.rows.length});
  const image = new ImageData(canvas.width, canvas.height);
  const pixels = {};
  map.rows.forEach((row, y) => {
    [...row].forEach((letter, x) => {
      pixels[letter] ??= [...heatColour(scale.shareOf(rateIn(map, letter))), 255];
      image.data.set(pixels[letter], 4 * (y * canvas.width + x));
    });
  });
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas;
}

function addScale(legend, scale, unit) {
  const entry = addElement(legend, 'span', inWords.count(scale.low));
  const context =
      Object.assign(addElement(entry, 'canvas'), {width: 140, height: 12}).getContext('2d');
  for (let x = 0; x < 140; ++x) {
    context.fillStyle =
        `rgb(${heatColour(scale.shareOf(scale.low * (scale.top / scale.low) ** (x / 140)))})`;
    context.fillRect(x, 0, 1, 12);
  }
  entry.append(`${inWords.count(scale.top)} ${unit}, on a log scale`);
}

// Row i reaches from edges[i] to edges[i + 1], counted from the top.
function addMap(figure, {map, edges, duration, height, unit, legend = [], tickOf, nameOf, draw}) {
  const scale = heatScale(map);
  const picture = paint(map, scale);
  const total = edges.at(-1);
  const rowAt = (value) => Math.max(
      0, Math.min(map.rows.length - 1, edges.findLastIndex((edge) => edge <= total - value)));
  addScale(addLegend(figure, legend), scale, unit);
  return addTimePlot(figure, {
    rows: [[0, null], [duration, null]],
    top: total,
    height,
    axes: {
      y: {
        drawGrid: false,
        ticker(low, high, pixels) {
          const count = Math.floor(pixels / 34);
          const rows =
              new Set(Array.from({length: count}, (_, i) => rowAt(total * (1 - i / count) - 1e-9)));
          return [...rows]
              .map((row) => tickOf(row))
              .map(([place, label]) => ({v: total - place, label: asMarkup(label)}));
        },
      },
    },
    draw(context, area, graph) {
      const [left, right] = [graph.toDomXCoord(0), graph.toDomXCoord(duration)];
      const yOf = (edge) => Math.round(area.y + (area.h * edge) / total);
      context.imageSmoothingEnabled = false;
      map.rows.forEach((_, row) => {
        context.drawImage(
            picture, 0, row, picture.width, 1, left, yOf(edges[row]), right - left,
            yOf(edges[row + 1]) - yOf(edges[row]));
      });
      draw?.(context, area, graph);
    },
    describe(time, value) {
      const letter = map.rows[rowAt(value)][Math.floor((time / duration) * picture.width)];
      if (!letter) return '';
      return `${nameOf(rowAt(value))} at ${inWords.seconds(time)}:\nabout ${
          inWords.count(Number(rateIn(map, letter).toPrecision(2)))} ${unit}`;
    },
  });
}
