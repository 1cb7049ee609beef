/* The parts, channels and pixels of an OpenEXR file. */
#include "io/codecs/exr_file.h"

#include <ImfChannelList.h>
#include <ImfDoubleAttribute.h>
#include <ImfFloatAttribute.h>
#include <ImfFrameBuffer.h>
#include <ImfInputPart.h>
#include <ImfIntAttribute.h>
#include <ImfMatrixAttribute.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStringAttribute.h>

#include <algorithm>
#include <cstring>

extern "C" {
#include "io/codecs/exr_zip.h"
#include "io/codecs/eyes.h"
}

using namespace lcl_exr;

namespace
{

template <class Work> lobecl_status guarded_read(ImageFile *file, Work work) noexcept
{
    return guarded(work, [file](const char *detail) {
        return lcl_source_fail(&file->source, "OpenEXR", detail);
    });
}

lobecl_status add_attribute(ImageFile *file, const char *name, const Imf::Attribute &attribute)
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
    return lcl_image_file_add_attribute(file, name, text ? text->value().c_str() : nullptr,
                                        numbers.data(), int(numbers.size()));
}

/* Luminance with subsampled chroma, which is presented as R, G, B. */
bool has_chroma(const Decoder &decoder, int part)
{
    const Imf::ChannelList &channels = decoder.header(part).channels();
    return decoder.file_parts[part] == 0 && channels.findChannel("RY") &&
           channels.findChannel("BY");
}

lobecl_status add_part(ImageFile *file, const Decoder &decoder, int index)
{
    const Imf::Header &header = decoder.header(index);
    Part part{};
    part.data = to_window(header.dataWindow());
    part.display = to_window(header.displayWindow());
    part.block_rows = block_rows(header);
    TRY(lcl_image_file_add_part(file, decoder.file.parts() > 1 ? header.name().c_str() : "", part));
    for (auto entry = header.begin(); entry != header.end(); ++entry)
        TRY(add_attribute(file, entry.name(), entry.attribute()));

    const Imf::ChannelList &channels = header.channels();
    if (has_chroma(decoder, index)) {
        TRY(lcl_image_file_add_colors(file, 3, channels.findChannel("A"), "half"));
        for (int c = 0; c < file->channel_count; c++)
            file->channels[c].sample = SAMPLE_HALF;
        return LOBECL_OK;
    }
    for (auto entry = channels.begin(); entry != channels.end(); ++entry) {
        const Imf::PixelType type = entry.channel().type;
        TRY(lcl_image_file_add_channel(file, entry.name(),
                                       type == Imf::HALF    ? "half"
                                       : type == Imf::FLOAT ? "float"
                                                            : "32-bit"));
        file->channels[file->channel_count - 1].sample = to_sample_type(type);
    }
    return LOBECL_OK;
}

/* A part is of one eye, or lists the eyes that its channels' names refer to. */
lobecl_status add_eyes(ImageFile *file, const Imf::Header &header)
{
    if (Imf::hasMultiView(header))
        for (const std::string &name : Imf::multiView(header))
            TRY(lcl_eye_add(file, name.c_str()));
    const char *own = header.hasView() ? header.view().c_str() : "";
    TRY(lcl_eye_add(file, own));
    if (own[0] || Imf::hasMultiView(header))
        lcl_eyes_assign(file, lcl_eye_find(file, lcl_span(own)));
    return LOBECL_OK;
}

/* The later, the more it is trusted: programs pass on chromaticities that no longer hold. */
lobecl_status read_space(const Imf::Header &header, ColorSpace *space)
{
    const auto *flag = header.findTypedAttribute<Imf::IntAttribute>("acesImageContainerFlag");
    if (flag && flag->value() == 1)
        TRY(lcl_space_set_name(space, "ACES2065-1"));
    if (Imf::hasChromaticities(header)) {
        const Imf::Chromaticities &c = Imf::chromaticities(header);
        const Primaries primaries = {{{c.red.x, c.red.y},
                                      {c.green.x, c.green.y},
                                      {c.blue.x, c.blue.y},
                                      {c.white.x, c.white.y}}};
        lcl_space_set_primaries(space, &primaries);
    }
    for (const char *name : {"arnold/color_space", "colorInteropID"})
        if (const auto *text = header.findTypedAttribute<Imf::StringAttribute>(name))
            TRY(lcl_space_set_name(space, text->value().c_str()));
    return LOBECL_OK;
}

lobecl_status open_file(ImageFile *file)
{
    TRY(check_limits(file->source));
    auto *decoder = new Decoder(file->source);
    file->decoder = decoder;
    for (int index = 0; index < decoder->file.parts(); index++) {
        const Imf::Header &header = decoder->file.header(index);
        if (header.hasType() && Imf::isDeepData(header.type()))
            continue;
        decoder->file_parts.push_back(index);
        TRY(add_part(file, *decoder, file->part_count));
        TRY(add_eyes(file, header));
        /* The first part's tags hold for the others, unless they have their own. */
        ColorSpace *space = &file->parts[file->part_count - 1].space;
        if (file->part_count > 1)
            TRY(read_space(decoder->header(0), space));
        TRY(read_space(header, space));
    }
    if (!file->part_count)
        return FAIL(LOBECL_ERROR_FILE, "%s: deep images are not supported: flatten it first",
                    file->source.name);
    return LOBECL_OK;
}

void read_chroma(ImageFile *file, const PartRows &target, const Imath::Box2i &box)
{
    const Part &part = file->parts[target.part];
    const size_t width = part.data.width;
    SourceStream stream(file->source);
    Imf::RgbaInputFile input(stream, 0);
    std::vector<Imf::Rgba> pixels(width * target.count);
    input.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), box), 1, width);
    input.readPixels(box.min.y, box.max.y);
    const half Imf::Rgba::*const members[] = {&Imf::Rgba::r, &Imf::Rgba::g, &Imf::Rgba::b,
                                              &Imf::Rgba::a};
    for (int c = 0; c < part.channel_count; c++)
        for (size_t i = 0; i < pixels.size(); i++)
            std::memcpy(target.bytes + i / width * part.row_bytes + file->channels[c].offset +
                            i % width * sizeof(half),
                        &(pixels[i].*members[c]), sizeof(half));
}

void read_zip(Imf::InputPart &input, const Part &part, const PartRows &target,
              std::vector<unsigned char> &scratch)
{
    scratch.resize(std::max(scratch.size(), part.row_bytes * part.block_rows));
    for (int y = 0; y < target.count; y += part.block_rows) {
        const char *packed;
        int size;
        input.rawPixelData(part.data.y + target.first + y, packed, size);
        if (size < 0 ||
            !lcl_zip_unpack(reinterpret_cast<const unsigned char *>(packed), size, scratch.data(),
                            target.bytes + y * part.row_bytes,
                            part.row_bytes * std::min(part.block_rows, target.count - y)))
            throw std::runtime_error("a ZIP block cannot be decompressed");
    }
}

lobecl_status read_rows(ImageFile *file, void *&thread_decoder, const PartRows &target)
{
    const auto &first = *static_cast<const Decoder *>(file->decoder);
    const Part &part = file->parts[target.part];
    const Imath::Box2i box =
        to_box({part.data.x, part.data.y + target.first, part.data.width, target.count});
    if (!thread_decoder)
        thread_decoder = new Decoder(file->source);
    auto &decoder = *static_cast<Decoder *>(thread_decoder);
    const int index = first.file_parts[target.part];
    check_unchanged(decoder.file.header(index), first.header(target.part));
    if (has_chroma(first, target.part)) {
        read_chroma(file, target, box);
        return LOBECL_OK;
    }
    Imf::InputPart input(decoder.file, index);
    if (is_zip(input.header())) {
        read_zip(input, part, target, decoder.scratch);
        return LOBECL_OK;
    }
    Imf::FrameBuffer buffer;
    for (int c = part.first_channel; c < part.first_channel + part.channel_count; c++) {
        const Channel &channel = file->channels[c];
        if (!target.wanted || target.wanted[c])
            buffer.insert(channel.name, to_slice(channel.sample, target.bytes + channel.offset, box,
                                                 part.row_bytes));
    }
    input.setFrameBuffer(buffer);
    input.readPixels(box.min.y, box.max.y);
    return LOBECL_OK;
}

} // namespace

lobecl_status lcl_exr_open(ImageFile *file)
{
    return guarded_read(file, [file] { return open_file(file); });
}

lobecl_status lcl_exr_read_rows(ImageFile *file, void **decoder, const PartRows *target)
{
    return guarded_read(file, [=] { return read_rows(file, *decoder, *target); });
}

void lcl_exr_close(void *decoder)
{
    delete static_cast<Decoder *>(decoder);
}
