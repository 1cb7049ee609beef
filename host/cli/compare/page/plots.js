// Quality against time and from frame to frame, and the curves of sweeps.

const PLOT = {width: 680, height: 440, left: 60, right: 110, top: 14, bottom: 44};

const rounded = value => Number(value.toPrecision(6));

// An axis is {title, ticks, share}: `share` takes a value to 0..1.
function linearAxis(title, values)
{
    const spread = Math.max(...values) - Math.min(...values) || Math.abs(values[0]) / 10 || 1;
    const least = Math.min(...values) - spread / 15, most = Math.max(...values) + spread / 15;
    const unit = 10 ** Math.floor(Math.log10(spread / 4));
    const step = unit * [1, 2, 5, 10].find(factor => (most - least) / (unit * factor) <= 8);
    const ticks = [];
    for (let count = Math.ceil(least / step); count * step <= most; count++)
        ticks.push(rounded(count * step));
    return {title, ticks, share: value => (value - least) / (most - least)};
}

function logAxis(title, values)
{
    const log = value => Math.log10(Math.max(value, 1e-4));
    const least = log(Math.min(...values)) - 0.1, most = log(Math.max(...values)) + 0.1;
    const factors = most - least > 3 ? [1] : most - least > 0.8 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
    const ticks = [];
    for (let power = Math.floor(least); power <= most; power++)
        ticks.push(...factors.map(factor => rounded(factor * 10 ** power)));
    const share = value => (log(value) - least) / (most - least);
    return {title, ticks: ticks.filter(tick => share(tick) >= 0 && share(tick) <= 1), share};
}

// The swept values, at even steps.
function listAxis(title, values)
{
    const every = Math.ceil(values.length / 12);
    return {
        title,
        ticks: values.filter((_, i) => i % every === 0),
        share: value => (values.indexOf(value) + 0.5) / values.length,
    };
}

function frame(across, up)
{
    const right = PLOT.width - PLOT.right, bottom = PLOT.height - PLOT.bottom;
    const x = value => PLOT.left + across.share(value) * (right - PLOT.left);
    const y = value => bottom - up.share(value) * (bottom - PLOT.top);
    const label = (text, attributes) => svg('text', {'class': 'tick', ...attributes}, String(text));
    const plot = svg('svg', {width: PLOT.width, viewBox: `0 0 ${PLOT.width} ${PLOT.height}`});
    for (const tick of across.ticks)
        plot.append(svg('line', {'class': 'grid', x1: x(tick), x2: x(tick), y1: PLOT.top, y2: bottom}),
                    label(tick, {x: x(tick), y: bottom + 16, 'text-anchor': 'middle'}));
    for (const tick of up.ticks)
        plot.append(svg('line', {'class': 'grid', x1: PLOT.left, x2: right, y1: y(tick), y2: y(tick)}),
                    label(tick, {x: PLOT.left - 6, y: y(tick) + 4, 'text-anchor': 'end'}));
    plot.append(
        label(across.title, {x: (PLOT.left + right) / 2, y: PLOT.height - 6, 'text-anchor': 'middle'}),
        label(up.title, {transform: `translate(12 ${bottom / 2}) rotate(-90)`, 'text-anchor': 'middle'}));
    return {plot, x, y, right};
}

// Beside its point, or the nearest free place above or below.
function placeLabel(taken, text, x, y)
{
    const box = {x, y, width: 7.5 * text.length + 6};
    const overlaps = other =>
        Math.abs(other.y - box.y) < 14 && other.x < box.x + box.width && box.x < other.x + other.width;
    for (let attempt = 1; attempt < 40 && taken.some(overlaps); attempt++)
        box.y = y + (attempt % 2 ? 7 : -7) * Math.ceil(attempt / 2);
    taken.push(box);
    return svg('g', {}, svg('line', {'class': 'leader', x1: x - 5, y1: y, x2: x + 4, y2: box.y}),
               svg('text', {x: box.x + 6, y: box.y + 4}, text));
}

// Pictures without a time, such as other tools', are levels.
function qualityPlot(rows, column)
{
    const scored = rows.filter(row => Number.isFinite(row[column.key]) && row.kind !== 'input');
    const timed = scored.filter(row => 'device_ms' in row);
    if (!timed.length)
        return '';
    const {plot, x, y, right} = frame(logAxis('Kernels, ms', timed.map(row => row.device_ms)),
                                      linearAxis(column.title, scored.map(row => row[column.key])));
    const taken = timed.map(row => ({x: x(row.device_ms) - 4, y: y(row[column.key]), width: 8}));
    for (const row of scored) {
        const level = y(row[column.key]), isTimed = timed.includes(row);
        plot.append(
            isTimed ? svg('circle', {cx: x(row.device_ms), cy: level, r: 4}, svg('title', {}, row.filter))
                    : svg('line', {'class': 'level', x1: PLOT.left, x2: right, y1: level, y2: level}),
            placeLabel(taken, row.filter, (isTimed ? x(row.device_ms) : right) + 7, level));
    }
    return plot;
}

// A curve for each picture of a sequence but the input, which would crowd the others together.
function framesPlot(column)
{
    const curves = rowsOfScene()
        .filter(row => row.kind !== 'input')
        .map(row => ({name: row.filter, points: row.frames.filter(point => column.key in point)}))
        .filter(curve => curve.points.length);
    if (!curves.length)
        return '';
    const {plot, x, y} = frame(
        listAxis('Frame', currentScene().frames),
        linearAxis(column.title, curves.flatMap(curve => curve.points.map(point => point[column.key]))));
    const taken = [];
    curves.forEach(({name, points}, i) => {
        const places = points.map(point => [x(point.frame), y(point[column.key])]);
        const colour = `hsl(${30 + 137.5 * i} 80% 68%)`, [lastX, lastY] = places.at(-1);
        const label = placeLabel(taken, name, lastX + 7, lastY);
        label.lastChild.style.fill = colour;
        plot.append(svg('polyline', {points: places.join(' '), style: `stroke: ${colour}`}),
                    svg('circle', {cx: lastX, cy: lastY, r: 3, style: `fill: ${colour}`}), label);
    });
    return plot;
}

// Along one option, a curve for each setting of the others. The best's is drawn last.
function sweepPlot(sweep, key, column)
{
    const points = sweep.settings.filter(point => Number.isFinite(point[column.key]));
    const others = point => settingsText({...point.options, [key]: ''});
    const {plot, x, y} = frame(listAxis(key, [...new Set(points.map(point => point.options[key]))]),
                               linearAxis(column.title, points.map(point => point[column.key])));
    const curves = new Map();
    for (const point of points)
        curves.set(others(point), [...curves.get(others(point)) ?? [], point]);
    const best = curves.get(others(sweep.best));
    for (const curve of [...curves.values()].sort((a, b) => (a === best) - (b === best)))
        plot.append(svg('polyline', {
            'class': curve === best ? '' : 'rest',
            points: curve.map(point => `${x(point.options[key])},${y(point[column.key])}`).join(' '),
        }));
    const taken = [];
    for (const curve of curves.size > 1 && curves.size <= 12 ? curves.values() : []) {
        const last = curve.at(-1), {[key]: value, ...rest} = last.options;
        plot.append(placeLabel(taken, settingsText(rest), x(value) + 7, y(last[column.key])));
    }
    for (const point of best)
        plot.append(svg('circle', {
            cx: x(point.options[key]),
            cy: y(point[column.key]),
            r: point.options[key] === sweep.best.options[key] ? 6 : 3,
        }, svg('title', {}, `${settingsText(point.options)}: ${rounded(point[column.key])}`)));
    return plot;
}

function showSweeps(column)
{
    const sweeps = RUN.sweeps.filter(sweep => sweep.best && column?.key in sweep.best);
    byId('sweeps').hidden = !sweeps.length;
    byId('curves').replaceChildren(...sweeps.flatMap(sweep => [
        html('h3', {}, `${sweep.filter}: best by ${sweep.best_by} at ${settingsText(sweep.best.options)}`),
        html('p', {'class': 'hint'},
             `Means of ${sweep.best.scenes} scene(s). Saved as ${sweep.preset}.`),
        html('div', {'class': 'pair'},
             ...Object.keys(sweep.best.options).map(key => sweepPlot(sweep, key, column))),
    ]));
}
