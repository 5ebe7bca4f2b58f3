// What the page has read of each pool since it was opened, and the lines that show it.

const POLL_MS = 2000, STALE_MS = 6000, KEPT_MS = 120000, LATELY_MS = 60000;
const LOSSES = ['rejected', 'dropped', 'timedOut', 'failed'];

function remember(samples, { active = null, queued = null, tasks }, at) {
  // A count that fell belongs to a restarted application, or another instance.
  if (tasks?.submitted < samples.at(-1)?.tasks?.submitted) samples.length = 0;
  const last = samples.at(-1);
  const finished = counts => counts.succeeded + counts.failed + counts.timedOut;
  const joined = last !== undefined && at - last.at <= STALE_MS;
  const rate = joined && tasks ? (finished(tasks) - finished(last.tasks)) * 1000 / Math.max(1, at - last.at) : null;
  samples.push({ at, joined, rate, active, queued, tasks });
  while (at - samples[0].at > KEPT_MS) samples.shift();
}

/** It names the time that the samples really cover, which is under a minute on a page that has just been opened. */
function lostLately(samples) {
  const now = samples.at(-1), then = samples.find(sample => now.at - sample.at <= LATELY_MS);
  const lost = nonZero(Object.fromEntries(LOSSES.map(key => [key, now.tasks[key] - then.tasks[key]])));
  return lost && `last ${Math.max(1, Math.round((now.at - then.at) / 1000))} s: ${lost}`;
}

/** The line is scaled to the bound if there is one, and breaks where the page had no figures. */
function drawGauge(gauge, samples, key, text, bound) {
  if (!gauge.children.length) {
    gauge.append(copyOf('gauge'));
    writer(gauge)('.label', gauge.dataset.gauge);
  }
  const now = samples.at(-1), known = samples.filter(sample => sample[key] !== null);
  const peak = Math.max(0, ...known.map(sample => sample[key])), top = Math.max(peak, bound ?? 0) || 1;
  const span = Math.max(now.at - samples[0].at, 10 * POLL_MS);
  const runs = [];
  let previous;
  for (const sample of samples) {
    if (sample[key] !== null) {
      if (!sample.joined || !previous || previous[key] === null) runs.push([]);
      runs.at(-1).push([(120 - 120 * (now.at - sample.at) / span).toFixed(1), (26 - 24 * sample[key] / top).toFixed(1)]);
    }
    previous = sample;
  }
  gauge.querySelector('.line').setAttribute('d', runs.map(run => `M${run[0]}L${run.join(' ')}`).join(''));
  gauge.querySelector('.area').setAttribute('d', runs.map(run => `M${run[0][0]},26L${run.join(' ')}V26Z`).join(''));
  gauge.querySelector('svg').setAttribute('aria-label', `Recent peak ${count(peak)}`);
  gauge.title = `Recent peak ${count(peak)}`;
  gauge.classList.toggle('full', bound > 0 && now[key] >= bound);
  gauge.querySelector('.bar').classList.toggle('none', !bound);
  gauge.querySelector('.bar div').style.width = bound ? `${Math.min(100, 100 * now[key] / bound)}%` : '0';
  writer(gauge)('.value', text);
}
