#include "check/models.h"

#include "check/frame.h"

#include <lcl_weights.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const char *const QUALITIES[] = {"fast", "balanced", "high", NULL};

static ModelFile copy_of(const unsigned char *bytes, size_t available, size_t size)
{
    const ModelFile file = {test_memory(size), size};
    memcpy(file.bytes, bytes, size < available ? size : available);
    return file;
}

ModelFile resized_model(ModelFile file, size_t size)
{
    return copy_of(file.bytes, file.size, size);
}

ModelFile shipped_model(const char *quality)
{
    for (const struct lcl_weights_file *file = lcl_weights; file->name; file++)
        if (strncmp(file->name, quality, strlen(quality)) == 0)
            return copy_of(file->bytes, file->size, file->size);
    FAIL_TEST("no model named %s is embedded", quality);
}

void put_number(ModelFile file, size_t offset, uint32_t number)
{
    for (size_t i = 0; i < 4; i++)
        file.bytes[offset + i] = (unsigned char)(number >> 8 * i);
}

static int number_at(ModelFile file, size_t offset)
{
    uint32_t number = 0;
    for (size_t i = 0; i < 4; i++)
        number |= (uint32_t)file.bytes[offset + i] << 8 * i;
    return (int)number;
}

static double random_weight(const Weights *layer, int output, size_t column, double boldness)
{
    const bool is_sharpness = output >= HEAD_SHARPNESS && output <= HEAD_NORMAL_SHARPNESS;
    const bool predicts =
        strstr(layer->name, "pool") || (strstr(layer->name, "blend") && !is_sharpness);
    if (predicts && column == columns_of(layer) - 1)
        return boldness * random_gaussian();
    return 0.6 * random_gaussian() / sqrt((double)columns_of(layer));
}

/* The caller writes what lies between the count and the weights. */
static ModelFile random_file(const Network *network, uint32_t version, uint32_t count,
                             size_t header_bytes, double boldness)
{
    const size_t size = header_bytes + 2 * network->weight_count;
    const ModelFile file = copy_of((const unsigned char *)"LOBECLNN", VERSION_OFFSET, size);
    put_number(file, VERSION_OFFSET, version);
    put_number(file, COUNT_OFFSET, count);
    size_t next = header_bytes;
    for (const Weights *layer = network->layers; next < size; layer++) {
        for (int output = 0; output < layer->outputs; output++) {
            for (size_t column = 0; column < columns_of(layer); column++) {
                const uint16_t half =
                    half_from_float((float)random_weight(layer, output, column, boldness));
                file.bytes[next++] = (unsigned char)half;
                file.bytes[next++] = (unsigned char)(half >> 8);
            }
        }
    }
    return file;
}

ModelFile random_model(const LevelShape *levels, double boldness)
{
    Network *network = test_memory(sizeof *network);
    lay_out_network(levels, network);
    uint32_t count = 0;
    while (levels[count].width)
        count++;
    const ModelFile file =
        random_file(network, 1, count, LIST_OFFSET + (size_t)count * BYTES_A_LEVEL, boldness);
    for (size_t next = LIST_OFFSET; levels->width; levels++, next += BYTES_A_LEVEL) {
        put_number(file, next, (uint32_t)levels->width);
        put_number(file, next + 4, (uint32_t)levels->blocks_down);
        put_number(file, next + 8, (uint32_t)levels->blocks_up);
    }
    return file;
}

const Entry EVERY_OPERATION[EVERY_OPERATION_COUNT] = {
    {"meter", "exposure", 0, 0, {-1, -1, -1}}, {"read", "light", 0, 0, {0, -1, -1}},
    {"embed", "planes", 0, 8, {1, -1, -1}},    {"convolve", "planes", 0, 8, {2, -1, -1}},
    {"descend", "planes", 1, 16, {3, -1, -1}}, {"pool", "light", 1, 0, {1, 4, -1}},
    {"observe", "planes", 1, 16, {4, 5, -1}},  {"convolve", "planes", 1, 16, {6, -1, -1}},
    {"blend", "light", 1, 0, {5, 7, -1}},      {"observe", "planes", 1, 16, {7, 8, -1}},
    {"ascend", "planes", 0, 8, {3, 9, -1}},    {"blend", "light", 0, 0, {1, 10, 8}},
    {"observe", "planes", 0, 8, {10, 11, -1}}, {"blend", "light", 0, 0, {11, 12, -1}}};

/* An entry is laid out in memory as in the file, on the little-endian machines that tests run on.
 */
ModelFile random_listed_model(const Entry *entries, int count)
{
    Network *network = test_memory(sizeof *network);
    lay_out_entries(entries, count, network);
    const size_t bytes = (size_t)count * sizeof *entries;
    const ModelFile file = random_file(network, 2, (uint32_t)count, LIST_OFFSET + bytes, 1);
    memcpy(file.bytes + LIST_OFFSET, entries, bytes);
    return file;
}

static void remove_file(void *path)
{
    remove(path);
}

const char *saved_model(ModelFile file)
{
    enum { PATH_BYTES = 512 };
    const char *folder = getenv("TMPDIR");
    char *path = test_memory(PATH_BYTES);
    snprintf(path, PATH_BYTES, "%s/lobecl-model-XXXXXX", folder ? folder : "/tmp");
    const int descriptor = mkstemp(path);
    assert_that(descriptor >= 0);
    release_later(remove_file, path);
    const ssize_t written = write(descriptor, file.bytes, file.size);
    close(descriptor);
    assert_that(written == (ssize_t)file.size);
    return path;
}

/* Gives the size of the header. */
static size_t lay_out_file(ModelFile file, Network *network)
{
    const int count = number_at(file, COUNT_OFFSET);
    if (number_at(file, VERSION_OFFSET) >= 2) {
        Entry entries[MOST_OPERATIONS];
        memcpy(entries, file.bytes + LIST_OFFSET, (size_t)count * sizeof *entries);
        lay_out_entries(entries, count, network);
        return LIST_OFFSET + (size_t)count * sizeof *entries;
    }
    LevelShape levels[MOST_LEVELS + 1] = {0};
    size_t next = LIST_OFFSET;
    for (int i = 0; i < count; i++, next += BYTES_A_LEVEL)
        levels[i] = (LevelShape){number_at(file, next), number_at(file, next + 4),
                                 number_at(file, next + 8)};
    lay_out_network(levels, network);
    return next;
}

const Network *network_of(ModelFile file)
{
    Network *network = test_memory(sizeof *network);
    size_t next = lay_out_file(file, network);
    const bool has_blocks = number_at(file, VERSION_OFFSET) == 3;
    double *values = test_memory(network->weight_count * sizeof *values);
    int tag = 0;
    for (size_t i = 0; i < network->weight_count; i++) {
        if (has_blocks && i % 32 == 0)
            tag = file.bytes[next++];
        const unsigned char *bytes = file.bytes + next;
        values[i] = tag ? ldexp(bytes[0] - 2 * (bytes[0] & 128), tag - 25)
                        : lcl_half_to_float((uint16_t)(bytes[0] | bytes[1] << 8));
        next += tag ? 1 : 2;
    }
    assert_near(file.size, next, 0);
    for (int i = 0; i < network->layer_count; i++) {
        Weights *layer = &network->layers[i];
        layer->rows = values;
        values += (size_t)layer->outputs * columns_of(layer);
    }
    return network;
}
