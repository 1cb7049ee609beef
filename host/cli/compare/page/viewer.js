// The wipe, and the crops that all show one region.

const CROP_SIDE = 160;  // on the screen

// The crops' centre, as shares of the picture.
const centre = {x: 0.5, y: 0.5};

function cropRegion()
{
    const scene = currentScene(), side = CROP_SIDE / Number(byId('zoom').value);
    const start = (share, size) => clamp(Math.round(share * size - side / 2), 0, size - side);
    return {x: start(centre.x, scene.width), y: start(centre.y, scene.height), width: side, height: side};
}

// As the metrics see each code of light: whatever the exposure control and the view transform.
const DISPLAYED = Float64Array.from({length: LIGHT_CODES}, (_, code) => toSrgb(Math.min(lightOf(code), 1)));

// The PSNR and the mean FLIP of a region, or nothing without a reference.
function cropScores(entry, region)
{
    if (!referenceEntry())
        return {};
    const own = blobs.get(entry.light), reference = blobs.get(referenceEntry().light);
    const errors = blobs.get(entry.flip)?.planes[0];
    let squares = 0, flips = 0, count = 0;
    for (let y = region.y; y < Math.min(region.y + region.height, own.height); y++) {
        for (let x = region.x; x < Math.min(region.x + region.width, own.width); x++, count++) {
            const i = y * own.width + x;
            for (let channel = 0; channel < 3; channel++)
                squares += (DISPLAYED[own.planes[channel][i]] - DISPLAYED[reference.planes[channel][i]]) ** 2;
            flips += errors?.[i];
        }
    }
    return {psnr: -10 * Math.log10(squares / (3 * count)), flip: flips / count / SHARE_STEPS};
}

function scoreText({psnr, flip})
{
    if (psnr === undefined)
        return currentScene().reference ? 'not measured' : '';
    // Beyond that, the rounding of the page's pictures would be measured.
    const decibels = psnr > 50 ? 'over 50' : psnr.toFixed(1);
    return Number.isFinite(flip) ? `${decibels} dB, FLIP ${flip.toFixed(3)}` : `${decibels} dB`;
}

const croppedEntries = () => currentEntries().filter(entry => entry !== referenceEntry());

function showWipe()
{
    byId('right-picture').style.clipPath = `inset(0 0 0 ${byId('wipe').value}%)`;
    byId('divider').style.left = `${byId('wipe').value}%`;
}

function paintWipe()
{
    const {width, height} = currentScene();
    for (const side of ['left', 'right'])
        paint(byId(`${side}-picture`), shaderOf(currentEntries()[byId(side).selectedIndex]),
              {width, height});
    byId('stage').style.maxWidth = `${75 * width / height}vh`;
    showWipe();
}

function paintCrops()
{
    const scene = currentScene(), region = cropRegion();
    const entries = croppedEntries(), scores = entries.map(entry => cropScores(entry, region));
    const best = Math.max(...scores.map(({psnr}) => psnr));
    byId('crops').querySelectorAll('figure').forEach((card, i) => {
        const shownEntries = [entries[i], referenceEntry()];
        card.querySelectorAll('canvas').forEach(
            (canvas, side) => shownEntries[side] && paint(canvas, shaderOf(shownEntries[side]), scene, region));
        const score = card.querySelector('.score');
        score.textContent = scoreText(scores[i]);
        score.classList.toggle('best', scores[i].psnr?.toFixed(1) === best.toFixed(1));
    });
    const side = Math.min(region.width, scene.width, scene.height);
    byId('crop-flag').textContent = `--crop ${region.x},${region.y},${side}`;
    Object.assign(byId('region').style, {
        left: `${100 * region.x / scene.width}%`,
        top: `${100 * region.y / scene.height}%`,
        width: `${Math.min(100 * region.width / scene.width, 100)}%`,
        height: `${Math.min(100 * region.height / scene.height, 100)}%`,
    });
}

// Calls `move` with the event and that which began the drag, from the press to the release.
function onDrag(element, move)
{
    element.addEventListener('pointerdown', start => {
        element.setPointerCapture(start.pointerId);
        element.onpointermove = event => move(event, start);
        element.onlostpointercapture = () => element.onpointermove = null;
        move(start, start);
    });
}

function buildViewer()
{
    const entries = currentEntries(), names = entries.map(entry => entry.name);
    offer(byId('left'), names);
    offer(byId('right'), names, names[1] ?? names[0]);
    // A frame without a reference keeps its place, so that the crops stay where they are in play.
    const beside = () => currentScene().reference ? [html('span', {'class': 'reference'}, referenceEntry() ? 'reference' : 'no reference'), html('canvas')] : [];
    byId('crops').replaceChildren(...croppedEntries().map(({name}) => html(
        'figure', {}, html('figcaption', {title: name}, name), html('canvas'), html('span', {'class': 'score'}),
        ...beside())));
    byId('crop-hint').hidden = !referenceEntry();
}

function startViewer()
{
    onDrag(byId('stage'), (event, start) => {
        const box = byId('stage').getBoundingClientRect();
        const x = clamp((event.clientX - box.left) / box.width, 0, 1);
        if (start.target === byId('divider')) {
            byId('wipe').value = 100 * x;
            showWipe();
            return;
        }
        Object.assign(centre, {x, y: clamp((event.clientY - box.top) / box.height, 0, 1)});
        paintCrops();
    });
    let grabbed;
    onDrag(byId('crops'), (event, start) => {
        if (event === start)
            grabbed = {...centre};
        const scene = currentScene(), zoom = Number(byId('zoom').value);
        centre.x = clamp(grabbed.x - (event.clientX - start.clientX) / zoom / scene.width, 0, 1);
        centre.y = clamp(grabbed.y - (event.clientY - start.clientY) / zoom / scene.height, 0, 1);
        paintCrops();
    });
    byId('wipe').oninput = showWipe;
    byId('left').onchange = byId('right').onchange = paintWipe;
    byId('zoom').onchange = paintCrops;
}
