#include "net/header.h"

#include <net/params.h>
#include <string.h>

static const char MAGIC[8] = {'L', 'O', 'B', 'E', 'C', 'L', 'N', 'N'};

enum { VERSION = 3, NAME_BYTES = 12 };

static bool is_named(const unsigned char *field, const char *name)
{
    return strncmp((const char *)field, name, NAME_BYTES) == 0;
}

static lobecl_status parse_operation(const char *name, const unsigned char *bytes, int index,
                                     Operation *operation)
{
    OperationKind kind = 0;
    while (kind < OPERATION_KINDS && !is_named(bytes, lcl_operation_name(kind)))
        kind++;
    if (kind == OPERATION_KINDS)
        return FAIL(LOBECL_ERROR_FILE, "%s: operation %d is one that this lobecl does not have",
                    name, index);
    const char *type = lcl_value_type_name(lcl_operation_type(kind));
    if (!is_named(bytes + NAME_BYTES, type))
        return FAIL(LOBECL_ERROR_FILE, "%s: operation %d (%s): its type is not %s", name, index,
                    lcl_operation_name(kind), type);
    int numbers[2 + MAX_OPERANDS];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = (int32_t)number_at(bytes + (size_t)2 * NAME_BYTES + 4 * i);
    *operation =
        (Operation){kind, numbers[0], numbers[1], .operands = {numbers[2], numbers[3], numbers[4]}};
    return LOBECL_OK;
}

static lobecl_status parse_operations(const char *name, const unsigned char *bytes, size_t size,
                                      Header *header)
{
    const uint32_t count = number_at(bytes + 12);
    if (count < 1 || count > MAX_OPERATIONS)
        return FAIL(LOBECL_ERROR_FILE, "%s: has %lu operations, expected 1 to %d", name,
                    (unsigned long)count, MAX_OPERATIONS);
    header->topology.count = (int)count;
    header->bytes = PREAMBLE_BYTES + (size_t)count * OPERATION_BYTES;
    header->feature_count = FEATURE_COUNT;
    if (size < header->bytes)
        return FAIL(LOBECL_ERROR_FILE, "%s: is truncated", name);
    for (int i = 0; i < header->topology.count; i++) {
        header->order[i] = i;
        TRY(parse_operation(name, bytes + PREAMBLE_BYTES + (size_t)i * OPERATION_BYTES, i,
                            &header->topology.operations[i]));
    }
    return lcl_topology_check(name, &header->topology);
}

lobecl_status lcl_header_parse(const char *name, const unsigned char *bytes, size_t size,
                               Header *header)
{
    if (size < PREAMBLE_BYTES || memcmp(bytes, MAGIC, sizeof MAGIC) != 0)
        return FAIL(LOBECL_ERROR_FILE, "%s: is not a lobecl model", name);
    const uint32_t version = number_at(bytes + 8);
    if (version < 1 || version > VERSION)
        return FAIL(LOBECL_ERROR_FILE,
                    "%s: is a model of version %lu, and this lobecl reads versions 1 to %d", name,
                    (unsigned long)version, VERSION);
    header->has_blocks = version == 3;
    return version == 1 ? lcl_header_parse_v1(name, bytes, size, header)
                        : parse_operations(name, bytes, size, header);
}
