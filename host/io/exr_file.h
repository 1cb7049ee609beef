/* What the OpenEXR reader and writer share. They use its C++ library: the C one of version 3.1
 * lacks DWA and misreads some files. */
#ifndef LOBECL_IO_EXR_FILE_H
#define LOBECL_IO_EXR_FILE_H

#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfMultiPartInputFile.h>

#include <stdexcept>
#include <vector>

extern "C" {
#include "io/format.h"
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

inline Imath::Box2i to_box(Window window)
{
    return {{window.x, window.y}, {window.x + window.width - 1, window.y + window.height - 1}};
}

void start_threads();

/* The library sizes its tables from the headers, so call this before making a Decoder. */
lobecl_status check_limits(Source &source);

} // namespace lcl_exr

#endif
