// Figures and times as people read them.

const count = new Intl.NumberFormat('en', { maximumFractionDigits: 1 }).format;
const words = key => key.replace(/[A-Z]/g, capital => ' ' + capital.toLowerCase());
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? '' : 's'}`;
const nonZero = counts => Object.entries(counts).filter(([, n]) => n > 0).map(([key, n]) => `${count(n)} ${words(key)}`).join(' · ');

function duration(ms) {
  if (!ms) return '–';
  if (ms < 0.1) return '<0.1 ms';
  if (ms < 1000) return `${count(ms < 10 ? ms : Math.round(ms))} ms`;
  if (ms < 120000) return `${count(ms / 1000)} s`;
  return ms < 7200000 ? `${count(ms / 60000)} min` : `${count(ms / 3600000)} h`;
}

function clock(time) {
  const date = new Date(time);
  return date.toDateString() === new Date().toDateString() ? date.toLocaleTimeString() : date.toLocaleString();
}

const WORST_FIRST = ['starvation', 'stalled', 'terminated', 'failing', 'slow-dependency', 'hot-key', 'saturated'];
const GRAVE = ['starvation', 'stalled', 'terminated', 'failing'];
const MARKS = { bad: '■', warn: '▲', note: '○', good: '✓' };

const toneOf = codes => codes.some(code => GRAVE.includes(code)) ? 'bad' : 'warn';
const rankOf = codes => Math.min(...codes.map(code => WORST_FIRST.includes(code) ? WORST_FIRST.indexOf(code) : WORST_FIRST.length));
