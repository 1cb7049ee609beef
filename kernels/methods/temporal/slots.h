/* Steps that take a buffer for each slot of a neighbouring frame. An empty slot has none. */
#pragma once

// clang-format off
#define FOR_SIDE(DO, name) DO(name##0) DO(name##1) DO(name##2) DO(name##3)
#define FOR_SLOTS(DO, name) FOR_SIDE(DO, name) DO(name##4) DO(name##5) DO(name##6) DO(name##7)
// clang-format on
#define SLOT_BUFFER(name) args->name,
