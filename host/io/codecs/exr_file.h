/* What the OpenEXR reader and writer share. They use its C++ library: the C one of version 3.1
 * lacks DWA and misreads some files. */
#ifndef LOBECL_IO_EXR_FILE_H
#define LOBECL_IO_EXR_FILE_H

#include "io/codecs/guarded.h"

#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfMultiPartInputFile.h>

#include <glib.h> /* outside extern "C", since it includes headers of C++ */
#include <stdexcept>
#include <vector>

extern "C" {
#include "io/codecs/format.h"
}

namespace lcl_exr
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

/* An open file, for one thread at a time. */
struct Decoder {
    explicit Decoder(Source &source) : stream(source), file(stream, 0)
    {
    }
    SourceStream stream;
    Imf::MultiPartInputFile file;
    std::vector<int>
        file_parts; /* the number of each of the ImageFile's parts, which omit deep ones */
    std::vector<unsigned char> scratch;

    const Imf::Header &header(int part) const
    {
        return file.header(file_parts[part]);
    }
};

inline Imath::Box2i to_box(Window window)
{
    return {{window.x, window.y}, {window.x + window.width - 1, window.y + window.height - 1}};
}

inline Window to_window(const Imath::Box2i &box)
{
    return {box.min.x, box.min.y, box.max.x - box.min.x + 1, box.max.y - box.min.y + 1};
}

inline SampleType to_sample_type(Imf::PixelType type)
{
    return type == Imf::HALF ? SAMPLE_HALF : type == Imf::FLOAT ? SAMPLE_FLOAT : SAMPLE_UINT32;
}

/* One channel of the rows in `box`, which lie `row_bytes` apart. */
Imf::Slice to_slice(SampleType sample, unsigned char *first, const Imath::Box2i &box,
                    size_t row_bytes);

/* The rows that are compressed together. */
int block_rows(const Imf::Header &header);
bool is_lossy(Imf::Compression compression);
/* Whether exr_zip.h can code the part's chunks. */
bool is_zip(const Imf::Header &header);

/* Throws unless the two have the same pixels and channels. Another program may have rewritten a
 * file since it was first opened. */
void check_unchanged(const Imf::Header &now, const Imf::Header &before);

/* The library sizes its tables from the headers, so call this before making a Decoder. */
lobecl_status check_limits(Source &source);

} // namespace lcl_exr

#endif
