// Ties the controls to the parts. The body's data-ready says when a scene is on show.

const isReady = () => document.body.dataset.ready === 'true';

function showExposure()
{
    const stops = Number(byId('exposure').value);
    byId('stops').value = `${stops > 0 ? '+' : ''}${stops} stops`;
}

function paintViewer()
{
    if (!isReady())
        return;
    showExposure();
    paintWipe();
    paintCrops();
}

function paintSheets()
{
    if (!isReady())
        return;
    paintSheet();
    paintFootprints();
}

async function showScene()
{
    const index = sceneIndex();
    document.body.dataset.ready = false;
    const unpacked = await unpackAll(currentEntries());
    if (index !== sceneIndex())
        return;
    blobs = unpacked;
    document.body.dataset.ready = true;
    offer(byId('mode'), Object.keys(SHADERS).filter(mode => currentEntries().some(SHADERS[mode])));
    buildViewer();
    paintViewer();
    paintSheets();
    showFigures();
    showRecord();
}

document.body.classList.toggle('figure', location.hash === '#figure');
byId('ramp').style.background = `linear-gradient(90deg, ${RAMP.map(colour => `rgb(${colour})`)})`;
offer(byId('scene'), RUN.scenes.map(scene => scene.name));
byId('scene').onchange = showScene;
byId('exposure').oninput = byId('mode').onchange = paintViewer;
byId('exposure').onchange = paintSheets;
startViewer();
startTables();
showScene();
