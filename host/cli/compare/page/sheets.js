// All pictures side by side with their maps, and the footprints.

const WIDEST_CARD = 768;  // pixels that are painted

function paintSheet()
{
    const {width, height} = currentScene();
    const small = shader => paint(html('canvas'), shader, {width, height}, undefined,
                                  Math.ceil(width / WIDEST_CARD));
    const isFigure = document.body.classList.contains('figure');
    const entries = currentEntries().filter(entry => !isFigure || entry.name !== 'reference');
    byId('sheet-cards').replaceChildren(...entries.map(entry => {
        const card = html('figure', {}, caption(entry.name, !isFigure), small(SHADERS.picture(entry)));
        if (entry.flip !== undefined)
            card.append(small(SHADERS['FLIP error'](entry)));
        if (entry.weights !== undefined) {
            const most = 2 ** (blobs.get(entry.weights).largest / WEIGHT_STEPS);
            card.append(small(SHADERS['total weight'](entry)),
                        html('figcaption', {}, html('span'),
                             html('span', {}, `weights from 1 to ${most.toFixed(0)}`)));
        }
        return card;
    }));
}

function footprintCell(entry, index)
{
    const strip = blobs.get(entry.footprints), side = strip.width;
    const {pixels, sum} = entry.footprint_figures[index];
    return html('td', {},
                paint(html('canvas'), rampShader(entry.footprints, () => SHARE_STEPS), strip,
                      {x: 0, y: index * side, width: side, height: side}),
                `${pixels.toFixed(0)} px, ${sum.toFixed(2)}`);
}

function paintFootprints()
{
    const scene = currentScene();
    const entries = currentEntries().filter(entry => entry.footprints !== undefined);
    byId('footprints').hidden = !entries.length;
    if (!entries.length)
        return;
    const side = blobs.get(entries[0].footprints).width, reach = (side - 1) / 2;
    const clearest = SHADERS.picture(referenceEntry() ?? entries[0]);
    const rows = scene.pixels.map(([x, y], index) => {
        const context = paint(html('canvas'), clearest, scene,
                              {x: x - reach, y: y - reach, width: side, height: side});
        const pen = context.getContext('2d');
        pen.strokeStyle = '#00e5ff';
        pen.strokeRect(reach - 0.5, reach - 0.5, 2, 2);
        return html('tr', {}, html('td', {}, context, `${x}, ${y}`),
                    ...entries.map(entry => footprintCell(entry, index)));
    });
    byId('footprint-table').replaceChildren(
        html('tr', {}, html('th'), ...entries.map(entry => html('th', {}, entry.name))), ...rows);
}
