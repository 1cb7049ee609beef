/* For the wrappers of C++ libraries. */
#ifndef LOBECL_IO_GUARDED_H
#define LOBECL_IO_GUARDED_H

#include <stdexcept>

extern "C" {
#include "base/error.h"
}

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

#endif
