/* The whole-frame decisions for a frame in host memory. No device is used. */
#ifndef LOBECL_TESTS_CHECK_ANALYSE_H
#define LOBECL_TESTS_CHECK_ANALYSE_H

#include "analysis/analysis.h"
#include "check/frame.h"

lobecl_status analyse(const Frame *frame, ViewNeed need, Analysis *analysis);
/* Fails the test on an error. */
Analysis analysed(const Frame *frame, ViewNeed need);

#endif
