#include "io/codecs/exr_file.h"

#include <ImfChannelList.h>
#include <ImfOpaqueAttribute.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <algorithm>
#include <memory>
#include <string>

namespace lcl_exr
{

Imf::Slice to_slice(SampleType sample, unsigned char *first, const Imath::Box2i &box,
                    size_t row_bytes)
{
    const Imf::PixelType type = sample == SAMPLE_HALF    ? Imf::HALF
                                : sample == SAMPLE_FLOAT ? Imf::FLOAT
                                                         : Imf::UINT;
    return Imf::Slice::Make(type, first, box, lcl_sample_bytes(sample), row_bytes);
}

int block_rows(const Imf::Header &header)
{
    /* By EXR_COMPRESSIONS. Those of later versions have blocks that divide the last. */
    static const int ROWS[] = {1, 1, 1, 16, 32, 16, 32, 32, 32, 256};
    if (header.hasTileDescription())
        return int(header.tileDescription().ySize);
    return ROWS[std::min<size_t>(header.compression(), COUNT_OF(ROWS) - 1)];
}

bool is_lossy(Imf::Compression compression)
{
    return compression > Imf::PIZ_COMPRESSION;
}

bool is_zip(const Imf::Header &header)
{
    int64_t most_bytes = 0;
    for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
        if (entry.channel().xSampling != 1 || entry.channel().ySampling != 1)
            return false;
        most_bytes += int64_t(to_window(header.dataWindow()).width) * block_rows(header) * 4;
    }
    const Imf::Compression compression = header.compression();
    return (compression == Imf::ZIP_COMPRESSION || compression == Imf::ZIPS_COMPRESSION) &&
           !header.hasTileDescription() && most_bytes < INT32_MAX / 2 &&
           G_BYTE_ORDER == G_LITTLE_ENDIAN;
}

void check_unchanged(const Imf::Header &now, const Imf::Header &before)
{
    if (now.dataWindow() != before.dataWindow() || !(now.channels() == before.channels()) ||
        block_rows(now) != block_rows(before))
        throw std::runtime_error("it has changed since it was opened");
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
