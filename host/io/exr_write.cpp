/* Writing OpenEXR: a new file, or a copy of the input with some channels replaced. */
#include "io/exr_file.h"

#include <ImfChannelList.h>
#include <ImfDeepScanLineInputPart.h>
#include <ImfDeepScanLineOutputPart.h>
#include <ImfDeepTiledInputPart.h>
#include <ImfDeepTiledOutputPart.h>
#include <ImfFrameBuffer.h>
#include <ImfInputPart.h>
#include <ImfIntAttribute.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledInputPart.h>
#include <ImfTiledOutputPart.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string>

using namespace lcl_exr;

namespace
{

/* Noise barely compresses: higher levels only take longer. */
constexpr int ZIP_LEVEL = 1;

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

/* Attributes that describe the input's storage, or channels and pixels that the output lacks. */
bool is_stale(const char *name)
{
    return lcl_name_in(lcl_span(name),
                       "channels|compression|dwaCompressionLevel|lineOrder|tiles|dataWindow|"
                       "displayWindow|name|type|version|chunkCount|view|multiView|preview|"
                       "idManifest|acesImageContainerFlag|BlenderMultiChannel|lobecl/passes") ||
           std::strncmp(name, "cryptomatte/", std::strlen("cryptomatte/")) == 0;
}

/* The same for a part that keeps its channels, but is stored anew as scan lines. */
bool is_storage(const char *name)
{
    return lcl_name_in(lcl_span(name), "lineOrder|tiles|type|chunkCount");
}

bool is_storage_or_aces_flag(const char *name)
{
    return is_storage(name) || std::strcmp(name, "acesImageContainerFlag") == 0;
}

/* SMPTE ST 2065-4 allows only uncompressed halves: colour and alpha, for one or two eyes. */
bool fits_aces_container(const Imf::Header &header)
{
    for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
        const Span name = lcl_span(entry.name());
        if (entry.channel().type != Imf::HALF || !lcl_name_in(lcl_span_tail(name), "R|G|B|A") ||
            !lcl_name_in(lcl_span_head(name), "|left|right"))
            return false;
    }
    return header.compression() == Imf::NO_COMPRESSION;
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

void set_primaries(const Primaries &primaries, Imf::Header &header)
{
    const auto point = [&primaries](int i) {
        return Imath::V2f(float(primaries.xy[i][0]), float(primaries.xy[i][1]));
    };
    if (header.find("chromaticities") == header.end() || Imf::hasChromaticities(header))
        Imf::addChromaticities(header, {point(0), point(1), point(2), point(3)});
}

Imf::Header new_header(const Output &output, const Overlay &overlay)
{
    Imf::Header header(to_box(output.display), to_box(overlay.data));
    header.setType(Imf::SCANLINEIMAGE);
    if (overlay.eye) {
        header.setName(std::string("rgba.") + overlay.eye);
        header.setView(overlay.eye);
    }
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
    if (output.space && output.space->has_primaries)
        set_primaries(output.space->primaries, header);
    return header;
}

void write_part(const Overlay &overlay, Imf::OutputPart part)
{
    const Window data = overlay.data;
    const size_t row_size = size_t(data.width) * overlay.count;
    std::vector<float> samples(row_size * std::min<int>(BAND_ROWS, data.height));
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
        part.setFrameBuffer(buffer);
        part.writePixels(rows);
    }
}

/* A part for each overlay. */
lobecl_status write_image(const Output &output)
{
    std::vector<Imf::Header> headers;
    headers.reserve(output.overlay_count);
    for (size_t i = 0; i < output.overlay_count; i++)
        headers.push_back(new_header(output, output.overlays[i]));
    start_threads();
    FileStream stream(output);
    Imf::MultiPartOutputFile file(stream, headers.data(), int(headers.size()));
    for (size_t i = 0; i < output.overlay_count; i++)
        write_part(output.overlays[i], {file, int(i)});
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
    copy_metadata(old, header, fits_aces_container(old) ? is_storage : is_storage_or_aces_flag);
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

lobecl_status lcl_exr_write(const Output *output)
{
    return guarded([output] { return output->kept ? write_copy(*output) : write_image(*output); },
                   [output](const char *detail) { return lcl_output_fail(output, detail); });
}
