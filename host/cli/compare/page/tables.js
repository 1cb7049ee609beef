// The table of figures, and the record of the run.

const THIS_SCENE = 'this scene', THIS_FRAME = 'this frame';
const sorting = {key: undefined, direction: 1};

const scopeName = set => `the mean of ${set || 'all files'}`;

function rowsInScope()
{
    const scope = byId('scope').value;
    if (scope === THIS_FRAME)
        return rowsOfFrame();
    return scope === THIS_SCENE ? rowsOfScene() : RUN.means.filter(row => scopeName(row.set) === scope);
}

// Its mean cannot be compared with the others'.
const isPartial = (row, rows) => rows.some(other => other.scenes > row.scenes);

// Rows that lack the figure come last.
function inOrder(a, b)
{
    const [first, second] = [a[sorting.key], b[sorting.key]];
    if (first == null || second == null)
        return (first == null) - (second == null);
    return sorting.direction * (sorting.key === 'filter' ? first.localeCompare(second) : first - second);
}

// The first click puts the best on top.
function heading({key, title, ideal})
{
    const button = html('button', {}, title), cell = html('th', {}, button);
    if (sorting.key === key)
        cell.setAttribute('aria-sort', sorting.direction > 0 ? 'ascending' : 'descending');
    cell.onclick = () => {
        sorting.direction = sorting.key === key ? -sorting.direction : ideal ? -1 : 1;
        sorting.key = key;
        showFigures();
    };
    return cell;
}

function figureCell(row, column, rows)
{
    // By the printed values, so that equal numbers are equally bold.
    const printed = other => Number(other[column.key]?.toFixed(column.decimals) ?? Infinity);
    const gap = other =>
        other.kind === 'input' || isPartial(other, rows) ? Infinity : Math.abs(printed(other) - column.ideal);
    const isBest = gap(row) < Infinity && rows.every(other => gap(other) >= gap(row));
    return html('td', {'class': isBest ? 'best' : ''}, row[column.key]?.toFixed(column.decimals) ?? '');
}

function tableRow(row, rows)
{
    const name = html('td', {}, row.filter, isPartial(row, rows) ? ` (${row.scenes} of the scenes)` : '');
    return row.note ? html('tr', {}, name, html('td', {colspan: COLUMNS.length}, row.note))
                    : html('tr', {}, name, ...COLUMNS.map(column => figureCell(row, column, rows)));
}

// What a reader of this scene's scores should know.
function remarks()
{
    const frames = PICTURES[shown.scene], measured = frames.filter(referenceAmong).length;
    const coverage = `The scores are of the ${measured} of ${frames.length} frames that have a reference.`;
    return [...measured && measured < frames.length ? [coverage] : [],
            ...rowsOfScene().flatMap(row => (row.warnings ?? []).map(text => `${row.filter}: ${text}.`))];
}

function showFigures()
{
    const rows = rowsInScope(), column = COLUMNS.find(({title}) => title === byId('metric').value);
    if (sorting.key)
        rows.sort(inOrder);
    byId('table').replaceChildren(
        html('thead', {}, html('tr', {}, ...[{key: 'filter', title: 'Filter'}, ...COLUMNS].map(heading))),
        html('tbody', {}, ...rows.map(row => tableRow(row, rows))));
    byId('plot').replaceChildren(column ? qualityPlot(rows.filter(row => !isPartial(row, rows)), column) : '');
    byId('frames-plot').replaceChildren(column && currentScene().frames ? framesPlot(column) : '');
    const texts = remarks();
    byId('remarks').hidden = !texts.length;
    byId('remarks').replaceChildren(`In ${currentScene().name}:`, html('ul', {}, ...texts.map(text => html('li', {}, text))));
    showSweeps(column);
}

function showRecord()
{
    const scene = currentScene();
    const facts = [
        ['Device', `${RUN.device} (${RUN.platform})`],
        ['Driver', RUN.driver],
        ['lobecl', RUN.version],
        ['Input', `${scene.input}, ${scene.width}×${scene.height}, exposure ${scene.exposure}`],
        ['Passes', settingsText(scene.passes)],
        ...scene.guide ? [['Guide', `${scene.guide}: ${settingsText(scene.guide_passes)}`]] : [],
        ['Reference', scene.reference ?? 'none'],
        ...RUN.filters.map(({name, parameters, source}) =>
                               [name, settingsText(parameters), source ? html('pre', {}, source) : '']),
        ...rowsOfScene().filter(row => row.file).map(row => [row.filter, row.file]),
    ];
    byId('command').textContent = RUN.command;
    byId('facts').replaceChildren(
        ...facts.flatMap(([term, ...details]) => [html('dt', {}, term), html('dd', {}, ...details)]));
}

function startTables()
{
    const sets = RUN.scenes.length > 1 ? [...new Set(RUN.means.map(row => scopeName(row.set)))] : [];
    const metrics = COLUMNS.filter(column => !column.isTime);
    const hasFrames = RUN.scenes.some(scene => scene.frames);
    offer(byId('scope'), [...sets, THIS_SCENE, ...hasFrames ? [THIS_FRAME] : []]);
    offer(byId('metric'), metrics.map(column => column.title),
          (metrics.find(column => column.key === RUN.sweeps[0]?.best_by) ?? metrics[0])?.title);
    byId('metric-choice').hidden = !metrics.length;
    byId('scope').onchange = byId('metric').onchange = showFigures;
}
