/* Model files, shipped and hand-made. Their memory, and those saved, last for one test. */
#ifndef LOBECL_TESTS_CHECK_MODELS_H
#define LOBECL_TESTS_CHECK_MODELS_H

#include "ref/network.h"

enum { VERSION_OFFSET = 8, COUNT_OFFSET = 12, LIST_OFFSET = 16, BYTES_A_LEVEL = 12 };

typedef struct ModelFile {
    unsigned char *bytes;
    size_t size;
} ModelFile;

/* The names of the built-in networks; NULL ends them. */
extern const char *const QUALITIES[];

/* A small network of two levels. */
enum { EVERY_OPERATION_COUNT = 14 };
extern const Entry EVERY_OPERATION[EVERY_OPERATION_COUNT];

/* A copy of what the library embeds. */
ModelFile shipped_model(const char *quality);
/* Of version 1. A level of no width ends `levels`. `boldness` is the deviation, in stops, of the
 * biases of the weights that the model predicts. */
ModelFile random_model(const LevelShape *levels, double boldness);
/* Of version 2. */
ModelFile random_listed_model(const Entry *entries, int count);
/* A copy that is cut short, or padded with zeros. */
ModelFile resized_model(ModelFile file, size_t size);
void put_number(ModelFile file, size_t offset, uint32_t number);

/* Gives the name of a new temporary file. */
const char *saved_model(ModelFile file);
/* The file must be sound. */
const Network *network_of(ModelFile file);

#endif
