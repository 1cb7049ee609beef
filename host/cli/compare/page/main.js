// Ties the controls to the parts. The body's data-ready says when a scene is on show.

const PLAYING_MS = 100;  // for which a frame is shown, at least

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
    const scene = byId('scene').selectedIndex;
    byId('frame').max = PICTURES[scene].length - 1;
    const frame = byId('frame').valueAsNumber;
    document.body.dataset.ready = false;
    const unpacked = await unpackAll(scene, frame);
    if (scene !== byId('scene').selectedIndex || frame !== byId('frame').valueAsNumber)
        return;
    blobs = unpacked;
    Object.assign(shown, {scene, frame});
    document.body.dataset.ready = true;
    byId('sequence').hidden = !currentScene().frames;
    byId('number').value = currentScene().frames?.[frame] ?? '';
    offer(byId('mode'), Object.keys(SHADERS).filter(mode => currentEntries().some(SHADERS[mode])));
    buildViewer();
    paintViewer();
    if (byId('play').checked)
        return;
    paintSheets();
    showFigures();
    showRecord();
}

let isPlaying = false;

async function play()
{
    if (isPlaying)
        return;
    for (isPlaying = true; byId('play').checked;) {
        byId('frame').value = (shown.frame + 1) % PICTURES[shown.scene].length;
        await Promise.all([showScene(), new Promise(done => setTimeout(done, PLAYING_MS))]);
    }
    isPlaying = false;
    showScene();
}

document.body.classList.toggle('figure', location.hash === '#figure');
byId('ramp').style.background = `linear-gradient(90deg, ${RAMP.map(colour => `rgb(${colour})`)})`;
offer(byId('scene'), RUN.scenes.map(scene => scene.name));
byId('scene').onchange = () => {
    byId('play').checked = false;
    showScene();
};
byId('frame').oninput = showScene;
byId('play').onchange = play;
byId('exposure').oninput = byId('mode').onchange = paintViewer;
byId('exposure').onchange = paintSheets;
// It opens on a frame that has scores.
byId('frame').max = PICTURES[0].length - 1;
byId('frame').value = Math.max(PICTURES[0].findIndex(referenceAmong), 0);
startViewer();
startTables();
showScene();
