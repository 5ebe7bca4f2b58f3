// The headline, the filter, the polling and the keys.

const pools = new Map(), observed = new Map(), others = new Map();
let readAt = null, problem = '', paused = false, reading = false;

/** The words that a row shows while it is closed, less its figures. */
const wordsOn = row => [...row.element.querySelectorAll('h3, .status, .kind, .findings, .outcomes, .what')]
  .map(part => part.textContent).join(' ').toLowerCase();

/** The row with the focus stays, although what it was filtered for may have cleared. */
function applyFilter() {
  const query = byId('filter').value.trim(), terms = query.toLowerCase().split(/\s+/);
  let anyShown = false;
  for (const [section, rows] of [['recent', troubles], ['shared', observed], ['own', pools], ['others', others]]) {
    for (const row of rows.values()) {
      row.element.hidden = query !== '' && !row.element.contains(document.activeElement)
        && !terms.every(term => wordsOn(row).includes(term));
    }
    byId(section).hidden = [...rows.values()].every(row => row.element.hidden);
    anyShown ||= !byId(section).hidden;
  }
  byId('empty').hidden = readAt === null || anyShown;
  write(byId('empty'), query ? `No pool matches “${query}”.` : 'There are no pools. Declare one under executors.pools.');
}

function drawHeader() {
  const age = readAt === null ? 0 : Date.now() - readAt;
  const trouble = paused ? 'Paused.' : problem || (age > STALE_MS ? 'The application is slow to answer.' : '');
  const rows = [...pools.values(), ...observed.values(), ...others.values()], troubled = rows.filter(row => row.troubled).length;
  const verdict = troubled
    ? `${count(troubled)} of ${plural(rows.length, 'pool')} ${troubled === 1 ? 'needs' : 'need'} attention`
    : `No findings ${troubles.size ? 'now ' : ''}in ${plural(rows.length, 'pool')}`;
  const headline = readAt === null ? 'Executors' : trouble ? `Last seen: ${verdict.toLowerCase()}` : verdict;
  write(byId('headline'), headline);
  document.title = `${headline} · ${location.host}`;
  write(byId('freshness'), `${location.host} · ` + (readAt === null ? 'no figures yet'
    : trouble ? `${duration(Math.max(1, Math.round(age / 1000)) * 1000)} old` : `live, read at ${clock(readAt)}`));
  write(byId('notice'), trouble && trouble + (readAt === null ? '' : ` The figures below are stale: they are from ${clock(readAt)}.`));
  byId('notice').hidden = !trouble;
  document.body.classList.toggle('stale', Boolean(trouble));
}

async function refresh() {
  if (paused || reading) return;
  reading = true;
  try {
    const body = await fetchJson(source, 'pools'), at = Date.now();
    if (paused) return;
    drawList(byId('pools'), pools, 'pool', body.pools, (row, pool) => drawPool(row, pool, at));
    drawList(byId('observed'), observed, 'observed-pool', body.observed, (row, pool) => drawObserved(row, pool, at));
    const observedFirst = [...observed.values()].some(row => row.troubled);
    arrange(byId('groups'), (observedFirst ? ['shared', 'own'] : ['own', 'shared']).map(byId));
    drawList(byId('ungoverned'), others, 'other', body.ungoverned, drawOther);
    drawTimeline([...Object.entries(body.observed), ...Object.entries(body.pools)]);
    [...pools.values()].filter(row => row.element.querySelector('details').open).forEach(refreshDetail);
    readAt = at;
    problem = '';
    applyFilter();
  } catch (error) {
    problem = error.message;
  } finally {
    reading = false;
    drawHeader();
  }
}

byId('filter').addEventListener('input', applyFilter);
byId('pools').addEventListener('toggle', event => {
  if (event.target.open) refreshDetail([...pools.values()].find(row => row.element.contains(event.target)));
}, true);
byId('pause').addEventListener('click', () => {
  paused = !paused;
  write(byId('pause'), paused ? 'Resume' : 'Pause');
  if (paused) drawHeader();
  else refresh();
});
document.addEventListener('keydown', event => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const filter = byId('filter'), step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === '/' && event.target !== filter) {
    event.preventDefault();
    filter.focus();
    filter.select();
  } else if (step) {
    const stops = [filter, ...document.querySelectorAll('#pools article:not([hidden]) summary')], here = stops.indexOf(event.target);
    if (here >= 0 && stops[here + step]) {
      event.preventDefault();
      stops[here + step].focus();
    }
  }
});

if (source) {
  refresh();
  setInterval(refresh, POLL_MS);
  setInterval(drawHeader, 1000);
  document.addEventListener('visibilitychange', refresh);
} else {
  problem = "This page reads the executors endpoint, which is not exposed. List 'executors' beside 'executorsui' in"
    + ' management.endpoints.web.exposure.include, and check that management.endpoint.executors.access is not none.';
}
applyFilter();
drawHeader();
