/* Writing OpenEXR: a new file, or a copy of the input with some channels replaced. */
#include "io/codecs/exr_part.h"

#include <ImfChannelList.h>
#include <ImfDeepScanLineInputPart.h>
#include <ImfDeepScanLineOutputPart.h>
#include <ImfDeepTiledInputPart.h>
#include <ImfDeepTiledOutputPart.h>
#include <ImfInputPart.h>
#include <ImfIntAttribute.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <ImfThreading.h>
#include <ImfTiledInputPart.h>
#include <ImfTiledOutputPart.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

extern "C" {
#include "io/codecs/rows.h"
#include "io/parallel.h"
}

using namespace lcl_exr;

namespace
{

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

void copy_metadata(const Imf::Header &from, Imf::Header &to,
                   const std::function<bool(const char *)> &is_left_out)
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

Imf::Compression chosen_compression(const Storage &storage, Imf::Compression usual)
{
    int number = 0;
    for (Span rest = lcl_span(EXR_COMPRESSIONS), name; lcl_span_next(&rest, '|', &name); number++)
        if (storage.compression && lcl_same_spelling(name, lcl_span(storage.compression)))
            return Imf::Compression(number);
    return usual;
}

Imf::PixelType chosen_type(const Storage &storage, Imf::PixelType usual)
{
    if (!storage.sample_type)
        return usual;
    return std::strcmp(storage.sample_type, "half") == 0 ? Imf::HALF : Imf::FLOAT;
}

bool describes_camera(const char *name)
{
    return lcl_name_matches(lcl_span(name), lcl_span("worldTo...")) ||
           lcl_name_matches(lcl_span(name), lcl_span("camera..."));
}

void inherit_metadata(const Output &output, int part, Imf::Header &header)
{
    const auto &decoder = *static_cast<const Decoder *>(output.like->decoder);
    const Imf::Header &first = decoder.header(0), &own = decoder.header(part);
    /* The output is linear, whatever curve the input's colour space had. */
    const bool had_curve = output.like->parts[part].space.has_curve_tag;
    const auto is_untrue = [had_curve](const char *name) {
        return is_stale(name) ||
               (had_curve &&
                lcl_name_in(lcl_span(name), "colorInteropID|arnold/color_space|chromaticities"));
    };
    /* Renderers put what concerns the whole file in its first part, but a camera is of one eye. */
    const bool is_other_eye = first.hasView() && own.hasView() && first.view() != own.view();
    copy_metadata(first, header, [&](const char *name) {
        return is_untrue(name) || (is_other_eye && describes_camera(name));
    });
    copy_metadata(own, header, is_untrue);
}

Imf::Header new_header(const Output &output, const ChannelSet &set)
{
    Imf::Header header(to_box(output.display), to_box(set.data));
    header.setType(Imf::SCANLINEIMAGE);
    if (set.eye) {
        header.setName(std::string("rgba.") + set.eye);
        header.setView(set.eye);
    }
    header.compression() = chosen_compression(output.storage, Imf::ZIP_COMPRESSION);
    const Imf::PixelType type = chosen_type(output.storage, Imf::FLOAT);
    for (const OutputChannel *channel = set.channels; channel < set.channels + set.count; channel++)
        if (channel->name)
            header.channels().insert(channel->name,
                                     Imf::Channel(channel->needs_float ? Imf::FLOAT : type));
    if (output.has_guides)
        header.insert("lobecl/passes", Imf::IntAttribute(1));
    if (output.like)
        inherit_metadata(output, set.eye ? set.like_part : output.like_part, header);
    if (output.space && output.space->has_primaries)
        set_primaries(output.space->primaries, header);
    return header;
}

/* The pool belongs to the process, so a size that the host program chose stands. */
void start_library_threads()
{
    static std::once_flag once;
    std::call_once(once, [] {
        if (Imf::globalThreadCount() == 0)
            Imf::setGlobalThreadCount(lcl_processor_count());
    });
}

/* `writers` has an entry for each part; `copy` writes those whose entry is empty. */
lobecl_status write_parts(const Output &output, const std::vector<Imf::Header> &headers,
                          const std::vector<std::unique_ptr<PartWriter>> &writers,
                          const std::function<void(Imf::MultiPartOutputFile &, int)> &copy)
{
    const int count = int(headers.size());
    std::vector<int64_t> table_offsets(count);
    {
        FileStream stream(output);
        Imf::MultiPartOutputFile file(stream, headers.data(), count, false, lcl_processor_count());
        /* So far the file has the headers, and then an empty table of chunks for each part. */
        auto offset = int64_t(stream.tellp());
        for (int i = count - 1; i >= 0; i--) {
            const int rows = to_window(headers[i].dataWindow()).height;
            const int chunks =
                count > 1 ? file.header(i).chunkCount() : (rows - 1) / block_rows(headers[i]) + 1;
            table_offsets[i] = offset -= chunks * int64_t(sizeof offset);
        }
        for (int i = 0; i < count; i++) {
            if (!writers[i]) {
                copy(file, i);
            } else if (!is_zip(headers[i])) {
                start_library_threads();
                writers[i]->write({file, i});
            }
        }
    }
    for (int i = 0; i < count; i++)
        if (writers[i] && is_zip(headers[i]))
            TRY(writers[i]->append_zip_chunks(i, count > 1, table_offsets[i]));
    return LOBECL_OK;
}

/* A part for each set of channels. */
lobecl_status write_new_file(const Output &output)
{
    std::vector<Imf::Header> headers(output.set_count);
    std::vector<std::unique_ptr<PartWriter>> writers(output.set_count);
    for (size_t i = 0; i < output.set_count; i++) {
        headers[i] = new_header(output, output.sets[i]);
        writers[i] = std::make_unique<PartWriter>(output, headers[i], nullptr, &output.sets[i]);
    }
    return write_parts(output, headers, writers, nullptr);
}

/* The names of the part's channels that the output replaces. */
std::vector<const char *> replaced_channels(const Output &output, int part)
{
    std::vector<const char *> names;
    for (const ChannelSet *set = output.sets; set < output.sets + output.set_count; set++) {
        for (int c = 0; c < set->count; c++) {
            const int channel = set->channels[c].replaces;
            if (channel != NO_CHANNEL && output.kept->channels[channel].part == part)
                names.push_back(output.kept->channels[channel].name);
        }
    }
    return names;
}

Imf::Header changed_header(const Storage &storage, const Imf::Header &old,
                           const std::vector<const char *> &replaced)
{
    Imf::Header stored = old;
    /* A lossy compression would change the other channels again, so it needs asking for. */
    stored.compression() = chosen_compression(
        storage, is_lossy(old.compression()) ? Imf::ZIP_COMPRESSION : old.compression());
    for (auto entry = old.channels().begin(); entry != old.channels().end(); ++entry) {
        if (entry.channel().xSampling != 1 || entry.channel().ySampling != 1 ||
            std::strcmp(entry.name(), "RY") == 0)
            throw std::runtime_error("the input's subsampled channels cannot be kept");
        if (is_lossy(stored.compression()) &&
            lcl_name_matches(lcl_span(entry.name()), lcl_span("...crypto...")))
            throw std::runtime_error(std::string(storage.compression) +
                                     " is lossy, and would ruin " + entry.name() +
                                     ": choose zip or piz");
    }
    for (const char *name : replaced)
        stored.channels()[name].type = chosen_type(storage, old.channels()[name].type);
    Imf::Header header;
    copy_metadata(stored, header,
                  fits_aces_container(stored) ? is_storage : is_storage_or_aces_flag);
    header.setType(Imf::SCANLINEIMAGE);
    return header;
}

/* Without decompressing it. */
template <class From, class To>
void copy_part(Imf::MultiPartInputFile &input, Imf::MultiPartOutputFile &output, int index)
{
    From from(input, index);
    To(output, index).copyPixels(from);
}

void copy_any_part(Imf::MultiPartInputFile &input, Imf::MultiPartOutputFile &output, int index)
{
    const std::string &type = input.header(index).type();
    if (type == Imf::DEEPSCANLINE)
        copy_part<Imf::DeepScanLineInputPart, Imf::DeepScanLineOutputPart>(input, output, index);
    else if (type == Imf::DEEPTILE)
        copy_part<Imf::DeepTiledInputPart, Imf::DeepTiledOutputPart>(input, output, index);
    else if (type == Imf::TILEDIMAGE)
        copy_part<Imf::TiledInputPart, Imf::TiledOutputPart>(input, output, index);
    else
        copy_part<Imf::InputPart, Imf::OutputPart>(input, output, index);
}

lobecl_status write_copy(const Output &output)
{
    ImageFile *kept = output.kept;
    TRY(lcl_source_resume(&kept->source));
    auto &decoder = *static_cast<Decoder *>(kept->decoder);
    std::vector<Imf::Header> headers(decoder.file.parts());
    std::vector<std::unique_ptr<PartWriter>> writers(headers.size());
    for (int i = 0; i < decoder.file.parts(); i++)
        headers[i] = decoder.file.header(i);
    for (int part = 0; part < kept->part_count; part++) {
        const std::vector<const char *> replaced = replaced_channels(output, part);
        if (replaced.empty())
            continue;
        const int i = decoder.file_parts[part];
        headers[i] = changed_header(output.storage, decoder.header(part), replaced);
        TRY(lcl_part_hold(kept, part, nullptr, output.storage.threads));
        writers[i] = std::make_unique<PartWriter>(output, headers[i], &kept->parts[part], nullptr);
    }
    return write_parts(output, headers, writers, [&](Imf::MultiPartOutputFile &file, int i) {
        copy_any_part(decoder.file, file, i);
    });
}

} // namespace

lobecl_status lcl_exr_write(const Output *output)
{
    return guarded(
        [output] { return output->kept ? write_copy(*output) : write_new_file(*output); },
        [output](const char *detail) { return lcl_output_fail(output, detail); });
}
