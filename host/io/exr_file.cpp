#include "io/exr_file.h"

#include <ImfOpaqueAttribute.h>
#include <ImfThreading.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

namespace lcl_exr
{

/* The pool belongs to the process, so a size that the host program chose stands. */
void start_threads()
{
    static std::once_flag once;
    std::call_once(once, [] {
        const unsigned zip_blocks_in_band = BAND_ROWS / 16;
        if (Imf::globalThreadCount() == 0)
            Imf::setGlobalThreadCount(
                int(std::min(std::thread::hardware_concurrency(), zip_blocks_in_band)));
    });
}

static std::string read_name(SourceStream &stream)
{
    char name[Imf::Name::SIZE + 1] = "";
    Imf::Xdr::read<Imf::StreamIO>(stream, Imf::Name::MAX_LENGTH, name);
    return name;
}

/* The library allocates as much as an attribute claims before it reads any of it. Values are read
 * here as it reads them, since it ignores the claimed size of those whose type has a fixed one. */
static void check_attribute_sizes(Source &source, uint64_t offset, int version)
{
    SourceStream stream(source);
    stream.seekg(offset);
    for (std::string name; !(name = read_name(stream)).empty();) {
        const std::string type = read_name(stream);
        int size;
        Imf::Xdr::read<Imf::StreamIO>(stream, size);
        if (size < 0)
            throw std::runtime_error("an attribute has a negative size");
        if (uint64_t(size) > source.size - stream.tellg()) {
            source.ran_out = true;
            throw std::runtime_error("an attribute runs past the end of the file");
        }
        const std::unique_ptr<Imf::Attribute> attribute(
            Imf::Attribute::knownType(type.c_str()) ? Imf::Attribute::newAttribute(type.c_str())
                                                    : new Imf::OpaqueAttribute(type.c_str()));
        attribute->readValueFrom(stream, size, version);
    }
}

lobecl_status check_limits(Source &source)
{
    SourceStream stream(source);
    int version;
    stream.seekg(sizeof Imf::MAGIC);
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    for (int part = 0; part <= MAX_PARTS; part++) {
        Imf::Header header; /* making one registers the attributes' types */
        check_attribute_sizes(source, stream.tellg(), version);
        header.readFrom(stream, version);
        if (header.readsNothing())
            return LOBECL_OK;
        const Imath::Box2i &box = header.dataWindow();
        if (box.isEmpty())
            throw std::runtime_error("the data window is empty");
        TRY(lcl_check_size(source.name, int64_t(box.max.x) - box.min.x + 1,
                           int64_t(box.max.y) - box.min.y + 1));
        if (header.hasTileDescription())
            TRY(lcl_check_size(source.name, std::max(header.tileDescription().xSize, 1U),
                               std::max(header.tileDescription().ySize, 1U)));
        if (!Imf::isMultiPart(version))
            return LOBECL_OK;
    }
    return FAIL(LOBECL_ERROR_LIMIT, "%s: past the limit of %d parts", source.name, MAX_PARTS);
}

} // namespace lcl_exr
