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
    byId('crops').querySelectorAll('canvas').forEach(
        (canvas, i) => paint(canvas, shaderOf(currentEntries()[i]), scene, region));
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
    byId('crops').replaceChildren(
        ...names.map(name => html('figure', {}, html('canvas'), caption(name))));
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
