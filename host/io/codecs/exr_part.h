/* One part of an OpenEXR file that is being written: its header, and where its samples come from.
 */
#ifndef LOBECL_IO_EXR_PART_H
#define LOBECL_IO_EXR_PART_H

#include "io/codecs/exr_file.h"

#include <ImfOutputPart.h>

namespace lcl_exr
{

class PartWriter
{
  public:
    /* The header lists every channel. With `to.kept`, `kept_part` is the input's part that
     * supplies those which no set replaces, and it must be held. Otherwise `set` supplies all. */
    PartWriter(const Output &to, const Imf::Header &own_header, const Part *kept_part,
               const ChannelSet *set);

    /* Through OpenEXR's own codecs. */
    void write(Imf::OutputPart part) const;
    /* For a part that is_zip accepts. Appends its chunks to the file, and writes their places into
     * the part's table, which starts at `table_offset`. */
    lobecl_status append_zip_chunks(int index, bool is_multipart, int64_t table_offset) const;

  private:
    struct Slot {
        const char *name;
        SampleType sample;
        size_t offset; /* in a row */
        int kept;      /* the input's channel, or NO_CHANNEL */
    };
    struct Supplier {
        const ChannelSet *set;
        std::vector<std::pair<int, Slot>> slots; /* by the set's channel */
    };
    struct ZipWriting;

    void add_supplier(const ChannelSet &set);
    void fill_row(int y, std::vector<float> &floats, unsigned char *row) const;

    const Output &output;
    const Imf::Header &header;
    Window data;
    std::vector<Slot> slots;
    std::vector<Supplier> suppliers;
    size_t row_bytes = 0;
};

} // namespace lcl_exr

#endif
