/* OpenEXR, through its C++ library: the C one of version 3.1 lacks DWA and misreads some files. */
#include <ImfChannelList.h>
#include <ImfDeepScanLineInputPart.h>
#include <ImfDeepScanLineOutputPart.h>
#include <ImfDeepTiledInputPart.h>
#include <ImfDeepTiledOutputPart.h>
#include <ImfDoubleAttribute.h>
#include <ImfFloatAttribute.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfIntAttribute.h>
#include <ImfMatrixAttribute.h>
#include <ImfMultiPartInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>
#include <ImfTiledInputPart.h>
#include <ImfTiledOutputPart.h>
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

/* Noise barely compresses: higher levels only take longer. */
constexpr int ZIP_LEVEL = 1;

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

/* The same for a part that keeps its channels, but is stored anew as scan lines. */
bool is_storage(const char *name)
{
    return lcl_name_in(lcl_span(name), "lineOrder|tiles|type|chunkCount");
}

void copy_metadata(const Imf::Header &from, Imf::Header &to, bool (*is_left_out)(const char *))
{
    for (auto entry = from.begin(); entry != from.end(); ++entry) {
        /* An attribute cannot change its type, and erasing it first would leak it. */
        const auto old = to.find(entry.name());
        const bool fits = old == to.end() ||
                          !std::strcmp(old.attribute().typeName(), entry.attribute().typeName());
        if (fits && !is_left_out(entry.name()))
            to.insert(entry.name(), entry.attribute());
    }
}

lobecl_status write_image(const Output &output)
{
    const Overlay &overlay = *output.overlays;
    const Window data = output.data;
    Imf::Header header(to_box(output.display), to_box(data));
    header.compression() = Imf::ZIP_COMPRESSION;
    header.zipCompressionLevel() = ZIP_LEVEL;
    for (int c = 0; c < overlay.count; c++)
        if (overlay.columns[c].name)
            header.channels().insert(overlay.columns[c].name, Imf::Channel(Imf::FLOAT));
    if (output.has_guides)
        header.insert("lobecl/passes", Imf::IntAttribute(1));
    if (output.like) {
        /* Renderers put what concerns the whole file in its first part. */
        const auto &decoder = *static_cast<const Decoder *>(output.like->decoder);
        copy_metadata(decoder.header(0), header, is_stale);
        copy_metadata(decoder.header(output.like_part), header, is_stale);
    }

    start_threads();
    const size_t row_size = size_t(data.width) * overlay.count;
    std::vector<float> samples(row_size * std::min<int>(BAND_ROWS, data.height));
    FileStream stream(output);
    Imf::OutputFile file(stream, header);
    for (int top = 0; top < data.height; top += BAND_ROWS) {
        const int rows = std::min<int>(BAND_ROWS, data.height - top);
        for (int y = 0; y < rows; y++)
            overlay.fill(&overlay, top + y, &samples[y * row_size]);
        const Imath::Box2i box = to_box({data.x, data.y + top, data.width, rows});
        Imf::FrameBuffer buffer;
        for (int c = 0; c < overlay.count; c++)
            if (overlay.columns[c].name)
                buffer.insert(overlay.columns[c].name,
                              Imf::Slice::Make(Imf::FLOAT, &samples[c], box,
                                               overlay.count * sizeof(float),
                                               row_size * sizeof(float)));
        file.setFrameBuffer(buffer);
        file.writePixels(rows);
    }
    return LOBECL_OK;
}

/* The part of the kept picture that this part of its file is, if any of its channels change. */
const Part *changed_part(const Output &output, int file_part)
{
    const std::vector<int> &parts = static_cast<Decoder *>(output.kept->decoder)->file_parts;
    const size_t index = std::find(parts.begin(), parts.end(), file_part) - parts.begin();
    for (size_t i = 0; index < parts.size() && i < output.overlay_count; i++)
        if (lcl_overlay_touches(&output.overlays[i], &output.kept->parts[index]))
            return &output.kept->parts[index];
    return nullptr;
}

Imf::Header changed_header(const Imf::Header &old)
{
    for (auto entry = old.channels().begin(); entry != old.channels().end(); ++entry)
        if (entry.channel().xSampling != 1 || entry.channel().ySampling != 1)
            throw std::runtime_error("the input's subsampled channels cannot be kept");
    Imf::Header header;
    copy_metadata(old, header, is_storage);
    header.setType(Imf::SCANLINEIMAGE);
    header.zipCompressionLevel() = ZIP_LEVEL;
    /* Those after PIZ are lossy, and would change the other channels again. */
    if (old.compression() > Imf::PIZ_COMPRESSION)
        header.compression() = Imf::ZIP_COMPRESSION;
    return header;
}

lobecl_status change_part(const Output &output, const Part &part, Imf::InputPart from,
                          Imf::OutputPart to)
{
    const Window data = part.data;
    const size_t plane_size = size_t(data.width) * std::min<int>(BAND_ROWS, data.height);
    std::vector<float> samples(plane_size * part.channel_count);
    for (int top = 0; top < data.height; top += BAND_ROWS) {
        const Window area = {data.x, data.y + top, data.width,
                             std::min<int>(BAND_ROWS, data.height - top)};
        Imf::FrameBuffer buffer;
        std::vector<Image> planes(part.channel_count);
        for (int c = 0; c < part.channel_count; c++) {
            const char *name = output.kept->channels[part.first_channel + c].name;
            const Imf::PixelType type = from.header().channels()[name].type;
            lobecl_layout layout = lobecl_packed_layout(area.width, area.height, 1);
            layout.sample_type = type == Imf::HALF ? LOBECL_FLOAT16 : LOBECL_FLOAT32;
            TRY(lcl_image_view(name, &samples[c * plane_size], &layout, &planes[c]));
            buffer.insert(name, Imf::Slice::Make(type, planes[c].data, to_box(area)));
        }
        from.setFrameBuffer(buffer);
        from.readPixels(area.y, area.y + area.height - 1);
        for (size_t i = 0; i < output.overlay_count; i++)
            TRY(lcl_overlay_apply(&output.overlays[i], &part, area, planes.data()));
        to.setFrameBuffer(buffer);
        to.writePixels(area.height);
    }
    return LOBECL_OK;
}

/* Without decompressing it. */
template <class From, class To>
void copy_part(Imf::MultiPartInputFile &input, Imf::MultiPartOutputFile &output, int index)
{
    From from(input, index);
    To(output, index).copyPixels(from);
}

lobecl_status write_copy(const Output &output)
{
    TRY(lcl_source_resume(&output.kept->source));
    TRY(check_limits(output.kept->source));
    /* One of its own: a file remembers through which class each part was first read. */
    Decoder decoder(output.kept->source);
    Imf::MultiPartInputFile &input = decoder.file;
    std::vector<Imf::Header> headers;
    headers.reserve(input.parts());
    for (int i = 0; i < input.parts(); i++)
        headers.push_back(changed_part(output, i) ? changed_header(input.header(i))
                                                  : input.header(i));
    FileStream stream(output);
    Imf::MultiPartOutputFile file(stream, headers.data(), input.parts());
    for (int i = 0; i < input.parts(); i++) {
        const std::string &type = headers[i].type();
        if (const Part *part = changed_part(output, i))
            TRY(change_part(output, *part, {input, i}, {file, i}));
        else if (type == Imf::DEEPSCANLINE)
            copy_part<Imf::DeepScanLineInputPart, Imf::DeepScanLineOutputPart>(input, file, i);
        else if (type == Imf::DEEPTILE)
            copy_part<Imf::DeepTiledInputPart, Imf::DeepTiledOutputPart>(input, file, i);
        else if (type == Imf::TILEDIMAGE)
            copy_part<Imf::TiledInputPart, Imf::TiledOutputPart>(input, file, i);
        else
            copy_part<Imf::InputPart, Imf::OutputPart>(input, file, i);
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
    return guarded([output] { return output->kept ? write_copy(*output) : write_image(*output); },
                   [output](const char *detail) { return lcl_output_fail(output, detail); });
}
