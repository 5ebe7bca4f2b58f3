// One card for each pool: governed, observed, or neither.

const LONG_WAIT_MS = 5000;

function drawFindings(row, findings) {
  const list = row.element.querySelector('.findings');
  while (list.children.length > findings.length) list.lastElementChild.remove();
  findings.forEach((finding, index) => {
    const item = list.children[index] ?? list.appendChild(copyOf('finding').firstElementChild), put = writer(item);
    item.className = toneOf([finding.code]);
    put('strong', finding.code);
    put('.since', finding.since ? `since ${clock(finding.since)}` : '');
    put('p', finding.message);
  });
}

/** Returns the status in words. A note is something less than a finding. */
function drawStatus(row, troubles, note) {
  const tone = troubles.length ? toneOf(troubles) : note ? 'note' : 'good', status = troubles.join(', ') || note || 'ok';
  row.rank = Math.min(rankOf(troubles), WORST_FIRST.length + (note ? 1 : 2));
  row.troubled = troubles.length > 0;
  row.element.className = tone;
  writer(row.element)('h3', row.name);
  writer(row.element)('.status', `${MARKS[tone]} ${status}`);
  return status;
}

const codesOf = findings => findings.map(finding => finding.code);

function drawPool(row, pool, at) {
  const { element, samples } = row, put = writer(element), part = selector => element.querySelector(selector);
  remember(samples, pool, at);
  const { size, findings, bound: { queueCapacity, ...times }, tasks: { submitted, ...outcomes } } = pool;
  const lost = lostLately(samples), { rate } = samples.at(-1);
  const note = pool.state !== 'running' ? pool.state
    : pool.oldestWaitMillis > LONG_WAIT_MS ? `a task has waited ${duration(pool.oldestWaitMillis)}`
    : lost ? 'recent losses'
    : pool.history.length ? `ok since ${clock(pool.history[0].until)}` : '';
  const status = drawStatus(row, codesOf(findings).concat(pool.state === 'terminated' ? [pool.state] : []), note);
  put('.kind', [pool.kind, `policy ${pool.policy}`, size.limit < size.max && `max-size ${count(size.max)}`,
    pool.scheduled > 0 && plural(pool.scheduled, 'schedule')].filter(Boolean).join(' · '));
  drawGauge(part('.active'), samples, 'active', `${count(pool.active)} of ${count(size.limit)}`, size.limit);
  drawGauge(part('.queued'), samples, 'queued',
    queueCapacity || pool.queued ? `${count(pool.queued)} of ${count(queueCapacity)}` : 'no queue', queueCapacity);
  drawGauge(part('.rate'), samples, 'rate', rate === null ? '–' : `${count(rate < 10 ? rate : Math.round(rate))} /s`);
  for (const time of ['wait', 'run']) {
    for (const percentile of [50, 99]) put(`.${time}${percentile}`, duration(pool[`${time}Millis`][`p${percentile}`]));
  }
  drawFindings(row, findings);
  put('.outcomes', submitted ? `Since it started: ${nonZero({ submitted, ...outcomes })}` : 'No tasks yet');
  put('.lately', lost && `— ${lost}`);
  part('summary').setAttribute('aria-label', `${row.name}, ${status}: ${part('summary').textContent}`);
  put('.threads', `${count(size.current)} now · core ${count(size.core)} · max ${count(size.max)} · largest ${count(size.largest)}`
    + (pool.lingering ? ` · ${count(pool.lingering)} still running after a cancel or timeout` : ''));
  put('.bounds', [`queue capacity ${count(queueCapacity)}`,
    ...Object.entries(times).map(([key, iso]) => `${words(key)} ${String(iso).replace('PT', '').toLowerCase()}`)].join(' · '));
  put('.oldest', duration(pool.oldestWaitMillis));
  put('.rejections', nonZero(pool.rejections) || '–');
  put('.drops', nonZero(pool.drops) || '–');
}

function drawObserved(row, pool, at) {
  const { element, samples } = row, { active, max, queued, history } = pool, part = selector => element.querySelector(selector);
  remember(samples, pool, at);
  drawStatus(row, codesOf(pool.findings), history.length ? `ok since ${clock(history[0].until)}` : '');
  writer(element)('.kind', `${pool.type} · observed`);
  drawGauge(part('.active'), samples, 'active',
    active === undefined ? '–' : max === undefined ? `${count(active)}, no limit` : `${count(active)} of ${count(max)}`, max);
  drawGauge(part('.queued'), samples, 'queued', queued === undefined ? '–' : count(queued));
  drawFindings(row, pool.findings);
  drawSnippet(part('.fence'), pool.fence);
}

function drawOther(row, { type, findings, ...figures }) {
  const describe = object => Object.entries(object).flatMap(([key, value]) =>
    value === null ? [] : typeof value === 'object' ? describe(value) : `${words(key)} ${value}`);
  row.troubled = findings.length > 0;
  row.rank = row.troubled ? 0 : 1;
  writer(row.element)('h3', row.name);
  writer(row.element)('.kind', [type, 'ungoverned', ...describe(figures)].join(' · '));
  drawFindings(row, findings);
}
