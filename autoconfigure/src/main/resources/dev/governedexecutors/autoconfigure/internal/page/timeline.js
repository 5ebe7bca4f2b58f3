// The findings of every pool, present and past, on one axis of time.

const MOST_TROUBLES = 30;
const troubles = new Map();

/** The server's clock dates them, so the axis goes on to the latest time that either clock has given. */
function drawTimeline(pools) {
  const all = pools.flatMap(([pool, { findings, history }]) => [...findings, ...history].map(finding => (
    { ...finding, pool, from: Date.parse(finding.since), to: finding.until && Date.parse(finding.until) })));
  const shown = all.sort((a, b) => (b.to ?? Number.MAX_VALUE) - (a.to ?? Number.MAX_VALUE) || b.from - a.from).slice(0, MOST_TROUBLES);
  const first = Math.min(...shown.map(trouble => trouble.from));
  const now = Math.max(Date.now(), first + 1, ...shown.map(trouble => trouble.to ?? trouble.from));
  const share = time => `${100 * time / (now - first)}%`;
  const entries = Object.fromEntries(shown.map(trouble => [`${trouble.pool} ${trouble.code} ${trouble.since}`, trouble]));
  drawList(byId('timeline'), troubles, 'trouble', entries, (row, trouble) => {
    const put = writer(row.element), bar = row.element.querySelector('.track span'), lasted = (trouble.to ?? now) - trouble.from;
    row.rank = shown.indexOf(trouble);
    row.element.className = toneOf([trouble.code]);
    put('.what', `${trouble.pool}: ${trouble.code}`);
    put('.when', trouble.to ? `${clock(trouble.from)}, for ${duration(Math.max(1, lasted))}` : `since ${clock(trouble.from)}`);
    put('p', trouble.message);
    bar.style.left = share(trouble.from - first);
    bar.style.width = share(lasted);
  });
  write(byId('axis-from'), shown.length ? clock(first) : '');
}
