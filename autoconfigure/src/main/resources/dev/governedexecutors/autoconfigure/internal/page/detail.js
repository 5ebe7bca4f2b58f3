// What an open card adds: where the threads stand, the advice, the change to make, and the settings.

const place = spot => `${spot.workers} × ${spot.frame}`
  + (spot.applicationFrame && spot.applicationFrame !== spot.frame ? `, called from ${spot.applicationFrame}` : '');
const shellWord = text => `'${text.replaceAll("'", `'\\''`)}'`;
const yamlKey = name => /^[a-z0-9-]+$/.test(name) ? name : JSON.stringify(`[${name}]`);

function drawThreads(root, { spots, lastSaturation, lastFailure }) {
  const put = writer(root), past = spots.length ? undefined : lastSaturation;
  put('.when', spots.length ? 'Now' : past ? `When the pool last filled up, at ${clock(past.at)}` : 'No task is running.');
  drawLines(root.querySelector('.spots'), (past?.spots ?? spots).map(place));
  put('.failure', lastFailure
    ? `Last failure, at ${clock(lastFailure.at)}: ${lastFailure.type}${lastFailure.frames.length ? ` at ${lastFailure.frames[0]}` : ''}` : '');
}

function drawAdvice(root, name, url, { advice, whyNoAdvice, size }) {
  const differs = advice !== undefined && advice.maxSize !== size.max;
  writer(root)('.advice', advice
    ? `The load at ${clock(advice.at)} calls for a max-size of ${count(advice.maxSize)}, and it is ${count(size.max)}. ${advice.arithmetic}`
    : whyNoAdvice);
  // The two sizes are checked together, so a core-size that would be too high comes down with it.
  const change = differs && { 'max-size': advice.maxSize, ...(size.core > advice.maxSize && { 'core-size': advice.maxSize }) };
  drawSnippet(root.querySelector('.yaml'), change
    ? `executors:\n  pools:\n    ${yamlKey(name)}:\n${Object.entries(change).map(([key, value]) => `      ${key}: ${value}`).join('\n')}` : '');
  drawSnippet(root.querySelector('.curl'), change
    ? `curl -X POST -H 'Content-Type: application/json' -d ${shellWord(JSON.stringify(change))} ${shellWord(url)}` : '');
}

function drawSettings(root, { settings, changes }) {
  const shown = Object.entries(settings)
    .filter(([key, { origin }]) => origin !== 'built-in default' || ['max-size', 'queue-capacity', 'max-wait'].includes(key));
  drawLines(root.querySelector('.settings'), shown.map(([key, { value, origin }]) => `${key}: ${value} — ${origin}`));
  drawLines(root.querySelector('.changes'),
    changes.map(change => `At ${clock(change.at)}, ${change.setting} was changed from ${change.from} to ${change.to}.`));
}

async function refreshDetail(row) {
  const root = row.element.querySelector('.detail'), url = `${source}/${encodeURIComponent(row.name)}`;
  if (!root.children.length) root.append(copyOf('detail'));
  try {
    const detail = await fetchJson(url, 'settings');
    drawThreads(root, detail);
    drawAdvice(root, row.name, url, detail);
    drawSettings(root, detail);
    writer(root)('.unread', '');
  } catch (error) {
    writer(root)('.unread', error.message);
  }
}
