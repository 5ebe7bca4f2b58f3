// Reading the executors endpoint. The page never writes to it.

const TIMEOUT_MS = 10000;

// Not resolved against the document's own address: fetch refuses one that carries a user name.
const relativeSource = document.currentScript.dataset.source;
const source = relativeSource && new URL(relativeSource, location.origin + location.pathname).href;

/** The endpoint's answer, which must have that field, or else an error that says what to do. */
async function fetchJson(url, field) {
  const response = await fetch(url, {
    headers: { Accept: 'application/json' }, cache: 'no-store', redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => { throw new Error('Cannot reach the application. Still trying.'); });
  if (response.type === 'opaqueredirect' || response.status === 401 || response.status === 403) {
    throw new Error(`Not allowed to read ${url}. Reload to sign in, or ask for access to the executors endpoint.`);
  }
  if (!response.ok) throw new Error(`${url} answered ${response.status}. Still trying.`);
  const body = await response.json().catch(() => null);
  if (!body?.[field]) throw new Error(`${url} did not answer as the executors endpoint does. Still trying.`);
  return body;
}
