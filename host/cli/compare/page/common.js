// What the page's parts share. Names reach the document only as text nodes.

const byId = id => document.getElementById(id);
const dataOf = id => JSON.parse(byId(`${id}-data`).textContent);
const RUN = dataOf('results'), PICTURES = dataOf('pictures'), RAMP = dataOf('ramp');

// `ideal` is the value that the best row lies nearest to.
const COLUMNS = [
    {key: 'psnr', title: 'PSNR', decimals: 2, ideal: 1e3},
    {key: 'ssim', title: 'SSIM', decimals: 4, ideal: 1},
    {key: 'relmse', title: 'relMSE', decimals: 4, ideal: 0},
    {key: 'flip', title: 'FLIP', decimals: 4, ideal: 0},
    {key: 'hdrflip', title: 'HDR-FLIP', decimals: 4, ideal: 0},
    {key: 'flicker', title: 'Flicker', decimals: 4, ideal: 0},
    {key: 'energy', title: 'Energy', decimals: 3, ideal: 1},
    {key: 'device_ms', title: 'Kernels, ms', decimals: 2, ideal: 0, isTime: true},
    {key: 'total_ms', title: 'Total, ms', decimals: 2, ideal: 0, isTime: true},
].filter(column => RUN.results.some(row => Number.isFinite(row[column.key])));

// The scene and the frame on show, by their indices. The controls may be ahead of them.
const shown = {scene: 0, frame: 0};

const currentScene = () => RUN.scenes[shown.scene];
const currentEntries = () => PICTURES[shown.scene][shown.frame];
const referenceAmong = entries => entries.find(entry => entry.name === 'reference');
const referenceEntry = () => referenceAmong(currentEntries());
const rowsOfScene = () =>
    RUN.results.filter(row => row.scene === currentScene().name && row.kind !== 'sweep');
const rowsOfFrame = () => rowsOfScene().map(row =>
    row.frames ? {filter: row.filter, kind: row.kind, ...row.frames[shown.frame] ?? {note: row.note}} : row);
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

function filled(element, attributes, children)
{
    for (const [name, value] of Object.entries(attributes))
        element.setAttribute(name, value);
    element.append(...children);
    return element;
}

function html(tag, attributes = {}, ...children)
{
    return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children)
{
    return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

// Keeps the choice if it is still on offer.
function offer(select, names, usual = names[0])
{
    const chosen = names.includes(select.value) ? select.value : usual;
    // An open list would close with every frame that is played.
    if (String(names) !== String([...select.options].map(option => option.value)))
        select.replaceChildren(...names.map(name => html('option', {value: name}, name)));
    select.value = chosen;
}

function settingsText(options)
{
    return Object.entries(options).map(([key, value]) => `${key}=${value}`).join('  ');
}

// A picture's name, and its PSNR or else its time.
function caption(name, withTime)
{
    const row = rowsOfFrame().find(row => row.filter === name) ?? {};
    const figures = [];
    if ('psnr' in row)
        figures.push(`${row.psnr.toFixed(2)} dB`);
    if ('device_ms' in row && (withTime || !figures.length))
        figures.push(`${row.device_ms.toFixed(2)} ms`);
    return html('figcaption', {title: name}, html('span', {}, name),
                html('span', {}, figures.join(', ')));
}
