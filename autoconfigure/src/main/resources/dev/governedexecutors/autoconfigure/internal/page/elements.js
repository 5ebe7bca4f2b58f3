// Writing to the page so that focus, selections and open details outlive a refresh.

const byId = id => document.getElementById(id);
const copyOf = id => document.importNode(byId(id).content, true);
const byName = new Intl.Collator('en', { numeric: true }).compare;

/** Data reaches the page only as text. Unchanged text is left alone, so that a selection in it survives. */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const writer = root => (selector, text) => write(root.querySelector(selector), text);

function drawLines(list, lines) {
  while (list.children.length > lines.length) list.lastElementChild.remove();
  lines.forEach((line, index) => write(list.children[index] ?? list.appendChild(document.createElement('li')), line));
}

/** Text to copy. Without a secure context there is no clipboard, and the button only selects it. */
function drawSnippet(snippet, text) {
  if (!snippet.children.length) {
    snippet.append(copyOf('snippet'));
    writer(snippet)('.label', snippet.dataset.snippet);
    const code = snippet.querySelector('pre');
    snippet.querySelector('button').addEventListener('click', () => {
      getSelection().selectAllChildren(code);
      navigator.clipboard?.writeText(code.textContent).catch(() => {});
    });
  }
  snippet.hidden = !text;
  writer(snippet)('pre', text ?? '');
}

/** Keeps one lasting row for each key, in order of rank and name. */
function drawList(container, rows, template, entries, draw) {
  for (const [name, row] of rows) {
    if (!Object.hasOwn(entries, name)) {
      if (row.element.contains(document.activeElement)) byId('filter').focus();
      row.element.remove();
      rows.delete(name);
    }
  }
  for (const [name, entry] of Object.entries(entries)) {
    if (!rows.has(name)) rows.set(name, { name, samples: [], element: container.appendChild(copyOf(template).firstElementChild) });
    draw(rows.get(name), entry);
  }
  arrange(container, [...rows.values()].sort((a, b) => a.rank - b.rank || byName(a.name, b.name)).map(row => row.element));
}

/** Moving an element takes its focus away, so the others move round the focused one. */
function arrange(container, wanted) {
  let next = container.firstElementChild;
  for (const element of wanted) {
    if (element === next || element.contains(document.activeElement)) next = element.nextElementSibling;
    else container.insertBefore(element, next);
  }
}
