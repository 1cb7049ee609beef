#include "io/codecs/exr_part.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>

#include <algorithm>
#include <cstring>

extern "C" {
#include "io/codecs/exr_zip.h"
#include "io/codecs/rows.h"
#include "io/parallel.h"
}

namespace lcl_exr
{

PartWriter::PartWriter(const Output &to, const Imf::Header &own_header, const Part *kept_part,
                       const ChannelSet *set)
    : output(to), header(own_header), data(to_window(header.dataWindow()))
{
    int kept = kept_part ? kept_part->first_channel : NO_CHANNEL;
    for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
        const SampleType sample = to_sample_type(entry.channel().type);
        slots.push_back({entry.name(), sample, row_bytes, kept_part ? kept++ : NO_CHANNEL});
        row_bytes += lcl_sample_bytes(sample) * data.width;
    }
    for (size_t i = 0; i < (kept_part ? output.set_count : 1); i++)
        add_supplier(kept_part ? output.sets[i] : *set);
}

void PartWriter::add_supplier(const ChannelSet &set)
{
    Supplier supplier = {&set, {}};
    for (int c = 0; c < set.count; c++)
        for (const Slot &slot : slots)
            if (output.kept ? slot.kept == set.channels[c].replaces
                            : g_strcmp0(slot.name, set.channels[c].name) == 0)
                supplier.slots.emplace_back(c, slot);
    if (!supplier.slots.empty())
        suppliers.push_back(supplier);
}

void PartWriter::fill_row(int y, std::vector<float> &floats, unsigned char *row) const
{
    floats.resize(std::max(floats.size(), size_t(data.width)));
    for (const Slot &slot : slots) {
        if (slot.kept == NO_CHANNEL)
            continue;
        const unsigned char *old = lcl_held_row(output.kept, slot.kept, y);
        const SampleType old_sample = output.kept->channels[slot.kept].sample;
        if (old_sample == slot.sample) {
            std::memcpy(row + slot.offset, old, lcl_sample_bytes(slot.sample) * data.width);
        } else {
            lcl_samples_to_floats(old_sample, old, data.width, floats.data());
            lcl_samples_from_floats(slot.sample, floats.data(), 1, data.width, row + slot.offset);
        }
    }
    /* A set has the colour's data window, which another part need not share. */
    for (const Supplier &supplier : suppliers) {
        const ChannelSet *set = supplier.set;
        const int64_t set_y = int64_t(data.y) + y - set->data.y;
        const int left = std::max(data.x, set->data.x);
        const int right = std::min(data.x + data.width, set->data.x + set->data.width);
        if (set_y < 0 || set_y >= set->data.height || left >= right)
            continue;
        floats.resize(std::max(floats.size(), size_t(set->data.width) * set->count));
        set->fill(set, int(set_y), floats.data());
        const float *first = &floats[size_t(left - set->data.x) * set->count];
        for (const auto &target : supplier.slots) {
            const Slot &slot = target.second;
            lcl_samples_from_floats(slot.sample, first + target.first, set->count, right - left,
                                    row + slot.offset +
                                        lcl_sample_bytes(slot.sample) * (left - data.x));
        }
    }
}

void PartWriter::write(Imf::OutputPart part) const
{
    const int band_rows = std::min(256, data.height); /* a multiple of every codec's block */
    std::vector<unsigned char> band(row_bytes * band_rows);
    std::vector<float> floats;
    for (int top = 0; top < data.height; top += band_rows) {
        const int rows = std::min(band_rows, data.height - top);
        for (int y = 0; y < rows; y++)
            fill_row(top + y, floats, &band[y * row_bytes]);
        const Imath::Box2i box = to_box({data.x, data.y + top, data.width, rows});
        Imf::FrameBuffer buffer;
        for (const Slot &slot : slots)
            buffer.insert(slot.name, to_slice(slot.sample, &band[slot.offset], box, row_bytes));
        part.setFrameBuffer(buffer);
        part.writePixels(rows);
    }
}

/* Threads compress a band of 16 rows each, and take turns at appending them to the file. */
struct PartWriter::ZipWriting {
    static constexpr int BAND_ROWS = 16;

    struct Band {
        std::vector<float> floats;
        std::vector<unsigned char> raw, scratch, packed, chunks;
        std::vector<size_t> chunk_starts;
    };

    const PartWriter &part;
    int index;
    bool is_multipart;
    int64_t end;                 /* of the file */
    std::vector<int64_t> places; /* of the chunks that are written */

    /* A chunk starts with the number of its part, its first row and its size. */
    void add_chunk(Band &band, int top, int rows) const
    {
        for (int y = 0; y < rows; y++)
            part.fill_row(top + y, band.floats, &band.raw[y * part.row_bytes]);
        const size_t size = lcl_zip_pack(band.raw.data(), part.row_bytes * rows,
                                         band.scratch.data(), band.packed.data());
        const int32_t fields[] = {index, part.data.y + top, int32_t(size)};
        const auto *start = reinterpret_cast<const unsigned char *>(fields);
        band.chunk_starts.push_back(band.chunks.size());
        band.chunks.insert(band.chunks.end(), start + (is_multipart ? 0 : sizeof *fields),
                           start + sizeof fields);
        band.chunks.insert(band.chunks.end(), band.packed.data(), band.packed.data() + size);
    }

    lobecl_status compress(Band *&band, int number) const
    {
        const int block = block_rows(part.header);
        if (!band) {
            band = new Band;
            band->raw.resize(part.row_bytes * block);
            band->scratch.resize(band->raw.size());
            band->packed.resize(lcl_zip_room(band->raw.size()));
        }
        band->chunks.clear();
        band->chunk_starts.clear();
        const int last = std::min((number + 1) * BAND_ROWS, part.data.height);
        for (int top = number * BAND_ROWS; top < last; top += block)
            add_chunk(*band, top, std::min(block, last - top));
        return LOBECL_OK;
    }

    lobecl_status append(const Band &band)
    {
        for (const size_t start : band.chunk_starts)
            places.push_back(end + int64_t(start));
        end += int64_t(band.chunks.size());
        return fwrite(band.chunks.data(), band.chunks.size(), 1, part.output.stream)
                   ? LOBECL_OK
                   : lcl_output_fail(&part.output, "write failed");
    }
};

lobecl_status PartWriter::append_zip_chunks(int index, bool is_multipart,
                                            int64_t table_offset) const
{
    using Band = ZipWriting::Band;
    FILE *stream = output.stream;
    if (!lcl_stream_seek(stream, 0, SEEK_END))
        return lcl_output_fail(&output, "seek failed");
    ZipWriting writing = {*this, index, is_multipart, lcl_stream_tell(stream), {}};
    writing.places.reserve(data.height); /* so that appending cannot throw */
    ParallelLoop loop{};
    loop.count = (data.height - 1) / ZipWriting::BAND_ROWS + 1;
    loop.threads = output.storage.threads;
    loop.shared = &writing;
    loop.local_size = sizeof(void *);
    loop.step = [](void *shared, void *band, int number) {
        const auto &own = *static_cast<ZipWriting *>(shared);
        return guarded(
            [&] { return own.compress(*static_cast<Band **>(band), number); },
            [&](const char *detail) { return lcl_output_fail(&own.part.output, detail); });
    };
    loop.finish_in_order = [](void *shared, void *band) {
        return static_cast<ZipWriting *>(shared)->append(**static_cast<Band **>(band));
    };
    loop.release = [](void *, void *band) { delete *static_cast<Band **>(band); };
    TRY(lcl_parallel_run(&loop));
    const std::vector<int64_t> &places = writing.places;
    return lcl_stream_seek(stream, table_offset, SEEK_SET) &&
                   fwrite(places.data(), sizeof places[0], places.size(), stream) == places.size()
               ? LOBECL_OK
               : lcl_output_fail(&output, "write failed");
}

} // namespace lcl_exr
