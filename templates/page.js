// Adds copying, filtering and search. The page reads completely without it.
const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];

async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.textContent);
    return true;
  } catch {
    // A preview's frame may deny the clipboard. The text is then left selected.
    getSelection().selectAllChildren(source);
    return document.execCommand('copy');
  }
}

function addCopyButton(command) {
  const button = Object.assign(document.createElement('button'), { type: 'button', textContent: 'Copy' });
  button.setAttribute('aria-live', 'polite');
  button.addEventListener('click', async () => {
    button.textContent = (await copy(command.querySelector('pre'))) ? 'Copied' : 'Selected';
    setTimeout(() => (button.textContent = 'Copy'), 2000);
  });
  command.append(button);
}

function applyFilter(filter) {
  const words = filter.querySelector('[type=search]').value.toLowerCase().split(/\s+/).filter(Boolean);
  const excluded = all('[type=checkbox]:not(:checked)', filter).map(({ value }) => value);
  const matches = (...elements) => {
    const text = elements.map((element) => element?.textContent.toLowerCase()).join(' ');
    return words.every((word) => text.includes(word));
  };

  const incidents = all('[data-severity]');
  const shown = incidents
    .filter(({ dataset }) => !excluded.includes(dataset.severity))
    .filter((row) => matches(row, document.getElementById(`incident-${row.dataset.incident}`)))
    .map(({ dataset }) => dataset.incident);
  for (const part of all('[data-incident]'))
    part.hidden = !part.dataset.incident.split(' ').some((number) => shown.includes(number));

  const rows = all('[data-searchable]');
  for (const row of rows) row.hidden = !matches(row);
  const found = words.length > 0 ? rows.filter(({ hidden }) => !hidden) : [];
  for (const row of found) row.closest('details')?.setAttribute('open', '');

  const counts = [
    incidents.length > 0 && `${shown.length} of ${incidents.length} incidents`,
    words.length > 0 && `${found.length} other matches`,
  ];
  filter.querySelector('output').value = words.length + excluded.length > 0 ? counts.filter(Boolean).join(', ') : '';
}

/** A graph that is wider than the screen opens on its root. */
function showRoot(frame) {
  const root = frame.querySelector('.root')?.getBoundingClientRect();
  if (root) frame.scrollLeft = root.x - frame.getBoundingClientRect().x + (root.width - frame.clientWidth) / 2;
}

all('.scroll').forEach(showRoot);
all('.command').forEach(addCopyButton);
for (const filter of all('.filter')) {
  filter.hidden = false;
  filter.addEventListener('input', () => applyFilter(filter));
}
