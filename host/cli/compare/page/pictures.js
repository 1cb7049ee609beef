// Unpacks the pictures that page.c wrote, and paints them.

const SHARE_STEPS = 127, WEIGHT_STEPS = 12, LIGHT_CODES = 2048, DIFFERENCE_GAIN = 4;
// Of the table that page.c makes of a view transform.
const NODES = 65, CODES_A_NODE = 16, DISPLAY_STEPS = 1020;

// Of the scene on show, by their numbers: {width, height, planes}.
let blobs = new Map();

function unfoldPlane(low, high, width)
{
    const codes = new Int16Array(low.length);
    for (let i = 0; i < codes.length; i++) {
        const above = i >= width ? codes[i - width] : i ? codes[i - 1] : 0;
        const left = i % width ? codes[i - 1] : above;
        const folded = low[i] | high[i] << 8;
        codes[i] = ((left + above) >> 1) + (folded >> 1 ^ -(folded & 1));
    }
    return codes;
}

async function unpack(number)
{
    const element = byId(`blob${number}`), text = atob(element.textContent);
    const packed = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++)
        packed[i] = text.charCodeAt(i);
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('deflate'));
    const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
    const width = Number(element.dataset.width), planeCount = Number(element.dataset.planes);
    const count = bytes.length / (2 * planeCount), planes = [];
    const part = index => bytes.subarray(index * count, (index + 1) * count);
    for (let plane = 0; plane < planeCount; plane++) {
        planes.push(unfoldPlane(part(plane), part(planeCount + plane), width));
        for (let i = 0; plane && i < count; i++)
            planes[plane][i] += planes[0][i];
    }
    const largest = planes[0].reduce((most, code) => Math.max(most, code), 1);
    return {width, height: count / width, planes, largest};
}

// A scene's first picture names the table of its view transform.
const viewOf = scene => PICTURES[scene][0][0].view;

async function unpackAll(scene, frame)
{
    const numbers = PICTURES[scene][frame]
                        .flatMap(entry => [entry.light, entry.flip, entry.weights, entry.footprints])
                        .concat(viewOf(scene))
                        .filter(number => number !== undefined);
    return new Map(await Promise.all(numbers.map(async number => [number, await unpack(number)])));
}

const lightOf = code => (2 ** (code / 64) - 1) / 256;
const toSrgb = light => light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055;

// The light of each code, at the exposure chosen.
function exposedLights()
{
    const gain = 2 ** Number(byId('exposure').value);
    return Array.from({length: LIGHT_CODES}, (_, code) => gain * lightOf(code));
}

function srgbShader(planes)
{
    const table = Uint8ClampedArray.from(exposedLights(), light => 255 * toSrgb(light));
    return (i, channel) => table[planes[channel][i]];
}

// Interpolates in the view transform's table, along red, then green, then blue.
function viewShader([reds, greens, blues], view)
{
    const places = Float64Array.from(exposedLights(), light =>
        Math.min(64 * Math.log2(1 + 256 * light) / CODES_A_NODE, NODES - 1.001));
    const blend = (low, high, place) => low + (high - low) * (place - Math.floor(place));
    const line = (table, at, red) => blend(table[at], table[at + 1], red);
    const square = (table, at, red, green) =>
        blend(line(table, at, red), line(table, at + NODES, red), green);
    return (i, channel) => {
        const red = places[reds[i]], green = places[greens[i]], blue = places[blues[i]];
        const at = (Math.floor(blue) * NODES + Math.floor(green)) * NODES + Math.floor(red);
        const table = view.planes[channel];
        return 255 / DISPLAY_STEPS * blend(square(table, at, red, green),
                                           square(table, at + NODES * NODES, red, green), blue);
    };
}

const RAMP_COLOURS = Array.from({length: 256}, (_, level) => {
    const place = level / 255 * (RAMP.length - 1);
    const stop = Math.min(Math.floor(place), RAMP.length - 2);
    return RAMP[stop].map((low, channel) => low + (RAMP[stop + 1][channel] - low) * (place - stop));
});

// Each gives a function from a pixel's place and a channel to a byte, or nothing if the entry lacks
// what it shows.
const SHADERS = {
    'picture': entry => {
        const {planes} = blobs.get(entry.light), view = blobs.get(viewOf(shown.scene));
        return view ? viewShader(planes, view) : srgbShader(planes);
    },
    'FLIP error': entry => rampShader(entry.flip, () => SHARE_STEPS / 2),
    'difference × 4': entry => {
        if (!referenceEntry() || entry === referenceEntry())
            return undefined;
        const own = SHADERS.picture(entry), reference = SHADERS.picture(referenceEntry());
        return (i, channel) => DIFFERENCE_GAIN * Math.abs(own(i, channel) - reference(i, channel));
    },
    'total weight': entry => rampShader(entry.weights, blob => blob.largest),
};

function rampShader(number, topOf)
{
    if (number === undefined)
        return undefined;
    const blob = blobs.get(number), codes = blob.planes[0], scale = 255 / topOf(blob);
    return (i, channel) => RAMP_COLOURS[Math.min(Math.round(codes[i] * scale), 255)][channel];
}

// Paints a region of a picture of this size, taking every `step`-th pixel.
function paint(canvas, shader, size, region = {x: 0, y: 0, ...size}, step = 1)
{
    canvas.width = Math.ceil(region.width / step);
    canvas.height = Math.ceil(region.height / step);
    const image = new ImageData(canvas.width, canvas.height);
    for (let row = 0, at = 0; row < canvas.height; row++) {
        for (let column = 0; column < canvas.width; column++, at += 4) {
            const x = region.x + column * step, y = region.y + row * step;
            if (x < 0 || y < 0 || x >= size.width || y >= size.height)
                continue;
            for (let channel = 0; channel < 3; channel++)
                image.data[at + channel] = shader(y * size.width + x, channel);
            image.data[at + 3] = 255;
        }
    }
    canvas.getContext('2d').putImageData(image, 0, 0);
    return canvas;
}

// In the mode chosen; an entry that has no such map shows its picture.
function shaderOf(entry)
{
    return SHADERS[byId('mode').value](entry) ?? SHADERS.picture(entry);
}
