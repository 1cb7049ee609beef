/* OpenEXR, through its C++ library: the C one of version 3.1 lacks DWA and misreads some files. */
#include <ImfChannelList.h>
#include <ImfDoubleAttribute.h>
#include <ImfFloatAttribute.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfIntAttribute.h>
#include <ImfMatrixAttribute.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

extern "C" {
#include "io/format.h"
#include "io/text.h"
}

namespace
{

/* Each keeps a position of its own, which the library assumes that nobody else moves. */
class SourceStream : public Imf::IStream
{
  public:
    explicit SourceStream(Source &from) : Imf::IStream(from.name), source(from)
    {
    }
    bool read(char bytes[], int count) override
    {
        if (count < 0 || lcl_source_read(&source, offset, bytes, count) != size_t(count))
            throw std::runtime_error("unexpected end of file");
        offset += count;
        return offset < source.size;
    }
    uint64_t tellg() override
    {
        return offset;
    }
    void seekg(uint64_t to) override
    {
        offset = to;
    }

  private:
    Source &source;
    uint64_t offset = 0;
};

class FileStream : public Imf::OStream
{
  public:
    explicit FileStream(const Output &output) : Imf::OStream(output.path), stream(output.stream)
    {
    }
    void write(const char bytes[], int count) override
    {
        if (fwrite(bytes, 1, count, stream) != size_t(count))
            throw std::runtime_error("write failed");
    }
    uint64_t tellp() override
    {
        return lcl_stream_tell(stream);
    }
    void seekp(uint64_t to) override
    {
        if (!lcl_stream_seek(stream, int64_t(to), SEEK_SET))
            throw std::runtime_error("seek failed");
    }

  private:
    FILE *stream;
};

struct Decoder {
    explicit Decoder(Source &source) : stream(source), file(stream)
    {
    }
    SourceStream stream;
    Imf::MultiPartInputFile file;
    std::vector<int> file_parts; /* for each of the picture's parts, which leave out deep ones */

    const Imf::Header &header(int part) const
    {
        return file.header(file_parts[part]);
    }
};

/* No exception may reach the C callers. */
template <class Work, class Fail> lobecl_status guarded(Work work, Fail fail) noexcept
{
    try {
        return work();
    } catch (const std::bad_alloc &) {
        return FAIL_MEMORY();
    } catch (const std::exception &error) {
        return fail(error.what());
    } catch (...) {
        return fail("unknown error");
    }
}

template <class Work> lobecl_status guarded_read(Picture *picture, Work work) noexcept
{
    return guarded(work, [picture](const char *detail) {
        return lcl_source_fail(&picture->source, "OpenEXR", detail);
    });
}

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

Window to_window(const Imath::Box2i &box)
{
    return {box.min.x, box.min.y, box.max.x - box.min.x + 1, box.max.y - box.min.y + 1};
}

Imath::Box2i to_box(Window window)
{
    return {{window.x, window.y}, {window.x + window.width - 1, window.y + window.height - 1}};
}

/* The library sizes its tables from the headers, so they are read and checked before it starts. */
lobecl_status check_limits(Source &source)
{
    SourceStream stream(source);
    int version;
    stream.seekg(sizeof Imf::MAGIC);
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    for (int part = 0; part <= MAX_PARTS; part++) {
        Imf::Header header;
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

lobecl_status add_attribute(Picture *picture, const char *name, const Imf::Attribute &attribute)
{
    std::vector<double> numbers;
    const auto *text = dynamic_cast<const Imf::StringAttribute *>(&attribute);
    if (const auto *integer = dynamic_cast<const Imf::IntAttribute *>(&attribute))
        numbers = {double(integer->value())};
    if (const auto *single = dynamic_cast<const Imf::FloatAttribute *>(&attribute))
        numbers = {single->value()};
    if (const auto *precise = dynamic_cast<const Imf::DoubleAttribute *>(&attribute))
        numbers = {precise->value()};
    if (const auto *matrix = dynamic_cast<const Imf::M44fAttribute *>(&attribute))
        for (const auto &row : matrix->value().x)
            numbers.insert(numbers.end(), row, row + 4);
    if (const auto *matrix = dynamic_cast<const Imf::M44dAttribute *>(&attribute))
        for (const auto &row : matrix->value().x)
            numbers.insert(numbers.end(), row, row + 4);
    return lcl_picture_add_attribute(picture, name, text ? text->value().c_str() : nullptr,
                                     numbers.data(), int(numbers.size()));
}

/* Luminance with subsampled chroma, which is presented as R, G, B. */
bool has_chroma(const Decoder &decoder, int part)
{
    const Imf::ChannelList &channels = decoder.header(part).channels();
    return decoder.file_parts[part] == 0 && channels.findChannel("RY") &&
           channels.findChannel("BY");
}

lobecl_status add_part(Picture *picture, const Decoder &decoder, int index)
{
    const Imf::Header &header = decoder.header(index), &first = decoder.header(0);
    Part part{};
    part.data = to_window(header.dataWindow());
    part.display = to_window(header.displayWindow());
    part.other_view = header.hasView() && first.hasView() && header.view() != first.view();
    TRY(lcl_picture_add_part(picture, decoder.file.parts() > 1 ? header.name().c_str() : "", part));
    for (auto entry = header.begin(); entry != header.end(); ++entry)
        TRY(add_attribute(picture, entry.name(), entry.attribute()));

    const Imf::ChannelList &channels = header.channels();
    if (has_chroma(decoder, index))
        return lcl_picture_add_colors(picture, 3, channels.findChannel("A"), "half");
    for (auto entry = channels.begin(); entry != channels.end(); ++entry) {
        const Imf::PixelType type = entry.channel().type;
        TRY(lcl_picture_add_channel(picture, entry.name(),
                                    type == Imf::HALF    ? "half"
                                    : type == Imf::FLOAT ? "float"
                                                         : "32-bit"));
    }
    return LOBECL_OK;
}

lobecl_status open_picture(Picture *picture)
{
    TRY(check_limits(picture->source));
    start_threads();
    auto *decoder = new Decoder(picture->source);
    picture->decoder = decoder;
    for (int index = 0; index < decoder->file.parts(); index++) {
        const Imf::Header &header = decoder->file.header(index);
        if (header.hasType() && Imf::isDeepData(header.type()))
            continue;
        decoder->file_parts.push_back(index);
        TRY(add_part(picture, *decoder, picture->part_count));
    }
    if (!picture->part_count)
        return FAIL(LOBECL_ERROR_FILE, "%s: deep images are not supported: flatten it first",
                    picture->source.name);
    return LOBECL_OK;
}

void read_chroma(Picture *picture, const Band &band, const Imath::Box2i &rows)
{
    const Part &part = picture->parts[band.part];
    SourceStream stream(picture->source);
    Imf::RgbaInputFile file(stream);
    std::vector<Imf::Rgba> pixels(size_t(part.data.width) * band.rows);
    file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), rows), 1, part.data.width);
    file.readPixels(rows.min.y, rows.max.y);
    const half Imf::Rgba::*const members[] = {&Imf::Rgba::r, &Imf::Rgba::g, &Imf::Rgba::b,
                                              &Imf::Rgba::a};
    for (int c = 0; c < part.channel_count; c++)
        for (size_t i = 0; band.planes[c] && i < pixels.size(); i++)
            band.planes[c][i] = pixels[i].*members[c];
}

lobecl_status read_band(Picture *picture, const Band &band)
{
    auto &decoder = *static_cast<Decoder *>(picture->decoder);
    const Part &part = picture->parts[band.part];
    const Imath::Box2i rows =
        to_box({part.data.x, part.data.y + band.first_row, part.data.width, band.rows});
    if (has_chroma(decoder, band.part)) {
        read_chroma(picture, band, rows);
        return LOBECL_OK;
    }
    Imf::FrameBuffer buffer;
    for (int c = 0; c < part.channel_count; c++)
        if (band.planes[c])
            buffer.insert(picture->channels[part.first_channel + c].name,
                          Imf::Slice::Make(Imf::FLOAT, band.planes[c], rows));
    Imf::InputPart input(decoder.file, decoder.file_parts[band.part]);
    input.setFrameBuffer(buffer);
    input.readPixels(rows.min.y, rows.max.y);
    return LOBECL_OK;
}

/* Attributes that describe the input's storage, or channels and pixels that the output lacks. */
bool is_stale(const char *name)
{
    return lcl_name_in(lcl_span(name),
                       "channels|compression|dwaCompressionLevel|lineOrder|tiles|dataWindow|"
                       "displayWindow|name|type|version|chunkCount|view|multiView|preview|"
                       "idManifest|BlenderMultiChannel|lobecl/passes") ||
           std::strncmp(name, "cryptomatte/", std::strlen("cryptomatte/")) == 0;
}

void copy_metadata(const Imf::Header &from, Imf::Header &to)
{
    for (auto entry = from.begin(); entry != from.end(); ++entry) {
        /* An attribute cannot change its type, and erasing it first would leak it. */
        const auto old = to.find(entry.name());
        const bool fits = old == to.end() ||
                          !std::strcmp(old.attribute().typeName(), entry.attribute().typeName());
        if (fits && !is_stale(entry.name()))
            to.insert(entry.name(), entry.attribute());
    }
}

/* The colour's, then each guide's. */
std::vector<std::string> channel_names(const Output &output)
{
    std::vector<std::string> names = {output.image.channels == 1 ? "Y" : "R", "G", "B", "A"};
    names.resize(output.image.channels);
    for (int i = 0; i < output.guide_count; i++) {
        const Guide &guide = output.guides[i];
        const std::string letters = guide.role == ROLE_DEPTH                ? "Z"
                                    : guide.image.channels == 1             ? "Y"
                                    : lcl_role_kind(guide.role) == KIND_RGB ? "RGB"
                                                                            : "XYZW";
        for (const char letter : letters.substr(0, guide.image.channels))
            names.push_back(std::string(lcl_role_name(guide.role)) + '.' + letter);
    }
    return names;
}

/* Lays the images' rows end to end. */
void gather_row(const Output &output, int y, float *row)
{
    lcl_output_row(&output, y, false, row);
    row += size_t(output.image.width) * output.image.channels;
    for (int i = 0; i < output.guide_count; i++)
        for (int x = 0; x < output.image.width; x++)
            for (int c = 0; c < output.guides[i].image.channels; c++)
                *row++ = lcl_image_sample(&output.guides[i].image, x, y, c);
}

lobecl_status write_image(const Output &output)
{
    const Image &image = output.image;
    const std::vector<std::string> names = channel_names(output);
    Imf::Header header(to_box(output.display), to_box(output.data));
    header.compression() = Imf::ZIP_COMPRESSION;
    for (const std::string &name : names)
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    if (output.guide_count)
        header.insert("lobecl/passes", Imf::IntAttribute(1));
    if (output.like) {
        /* Renderers put what concerns the whole file in its first part. */
        const auto &decoder = *static_cast<const Decoder *>(output.like->decoder);
        copy_metadata(decoder.header(0), header);
        copy_metadata(decoder.header(output.like_part), header);
    }

    start_threads();
    const size_t row_size = image.width * names.size();
    std::vector<float> samples(row_size * std::min<int>(BAND_ROWS, image.height));
    FileStream stream(output);
    Imf::OutputFile file(stream, header);
    for (int top = 0; top < image.height; top += BAND_ROWS) {
        const int rows = std::min<int>(BAND_ROWS, image.height - top);
        for (int y = 0; y < rows; y++)
            gather_row(output, top + y, &samples[y * row_size]);
        const Imath::Box2i box = to_box({output.data.x, output.data.y + top, image.width, rows});
        Imf::FrameBuffer buffer;
        size_t first = 0;
        for (int i = -1; i < output.guide_count; i++) {
            const size_t channels = i < 0 ? image.channels : output.guides[i].image.channels;
            for (size_t c = 0; c < channels; c++)
                buffer.insert(names[first + c],
                              Imf::Slice::Make(Imf::FLOAT, &samples[first * image.width + c], box,
                                               channels * sizeof(float), row_size * sizeof(float)));
            first += channels;
        }
        file.setFrameBuffer(buffer);
        file.writePixels(rows);
    }
    return LOBECL_OK;
}

} // namespace

lobecl_status lcl_exr_open(Picture *picture)
{
    return guarded_read(picture, [picture] { return open_picture(picture); });
}

lobecl_status lcl_exr_read(Picture *picture, const Band *band)
{
    return guarded_read(picture, [picture, band] { return read_band(picture, *band); });
}

void lcl_exr_close(void *decoder)
{
    delete static_cast<Decoder *>(decoder);
}

lobecl_status lcl_exr_write(const Output *output)
{
    return guarded([output] { return write_image(*output); },
                   [output](const char *detail) { return lcl_output_fail(output, detail); });
}
