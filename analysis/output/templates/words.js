// Figures as text, as the terminal has them, and text as elements.
'use strict';

const threeDigits = (value) => String(Number(value.toPrecision(3)));

const inWords = {
  count: (value) => (value < 100 ? threeDigits(value) : Math.round(value).toLocaleString('en-US')),
  share: (value) => `${threeDigits(100 * value)}%`,
  bytes(value) {
    const power = Math.min(5, Math.max(0, Math.floor(Math.log2(value * 1.024) / 10)));
    return `${threeDigits(value / 1024 ** power)} ${['B', 'KB', 'MB', 'GB', 'TB', 'PB'][power]}`;
  },
  // With as many units as tell apart two times that are `grain` apart.
  seconds(value, grain = value / 100) {
    const parts = [];
    let rest = Math.round(value * 1000) / 1000;
    for (const [length, name] of [[86400, 'd'], [3600, 'h'], [60, 'min']]) {
      if (rest >= length) parts.push(Math.floor(rest / length) + name);
      rest %= length;
      if (grain >= length) return parts.join(' ') || '0';
    }
    if (rest >= 0.001) parts.push(`${grain >= 1 ? Math.floor(rest) : threeDigits(rest)}s`);
    return parts.join(' ') || '0';
  },
};

function addElement(parent, tag, text = '', className = '') {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  element.className = className;
  return element;
}

// The chart library takes its labels as markup.
function asMarkup(text) {
  return Object.assign(document.createElement('span'), {textContent: text}).innerHTML;
}

const colour = (name) =>
    getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

function showTip(text, x, y) {
  const tip = document.getElementById('tip');
  tip.hidden = !text;
  tip.textContent = text;
  tip.style.left = '0';
  const beside = (at, size, room) =>
      `${Math.max(0, at + 14 + size > room ? at - 14 - size : at + 14)}px`;
  tip.style.top = beside(y, tip.offsetHeight, innerHeight);
  tip.style.left = beside(x, tip.offsetWidth, document.documentElement.clientWidth);
}
