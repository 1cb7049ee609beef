/* The parts, channels and pixels of an OpenEXR file. */
#include "io/exr_file.h"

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

extern "C" {
#include "io/eyes.h"
}

using namespace lcl_exr;

namespace
{

template <class Work> lobecl_status guarded_read(Picture *picture, Work work) noexcept
{
    return guarded(work, [picture](const char *detail) {
        return lcl_source_fail(&picture->source, "OpenEXR", detail);
    });
}

Window to_window(const Imath::Box2i &box)
{
    return {box.min.x, box.min.y, box.max.x - box.min.x + 1, box.max.y - box.min.y + 1};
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
    const Imf::Header &header = decoder.header(index);
    Part part{};
    part.data = to_window(header.dataWindow());
    part.display = to_window(header.displayWindow());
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

/* A part is of one eye, or lists the eyes that its channels' names refer to. */
lobecl_status add_eyes(Picture *picture, const Imf::Header &header)
{
    if (Imf::hasMultiView(header))
        for (const std::string &name : Imf::multiView(header))
            TRY(lcl_eye_add(picture, name.c_str()));
    const char *own = header.hasView() ? header.view().c_str() : "";
    TRY(lcl_eye_add(picture, own));
    if (own[0] || Imf::hasMultiView(header))
        lcl_eyes_assign(picture, lcl_eye_find(picture, lcl_span(own)));
    return LOBECL_OK;
}

/* The later, the more it is trusted: programs pass on chromaticities that no longer hold. */
void read_space(const Imf::Header &header, ColorSpace *space)
{
    const auto *flag = header.findTypedAttribute<Imf::IntAttribute>("acesImageContainerFlag");
    if (flag && flag->value() == 1)
        lcl_space_set_name(space, "ACES2065-1");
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
            lcl_space_set_name(space, text->value().c_str());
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
        TRY(add_eyes(picture, header));
    }
    if (!picture->part_count)
        return FAIL(LOBECL_ERROR_FILE, "%s: deep images are not supported: flatten it first",
                    picture->source.name);
    read_space(decoder->header(0), &picture->space);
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
