/* Plans for an accumulator. For the same contents they have the same working buffers, so the sums
 * last from one to the next. */
#ifndef LOBECL_ENGINE_ACCUMULATION_H
#define LOBECL_ENGINE_ACCUMULATION_H

#include "engine/plan.h"
#include "subframes/state.h"

/* `ledger` is as it stands before the addition, which must have weight. */
void lcl_plan_subframe(const Ledger *ledger, const Contents *contents,
                       const Image inputs[ROLE_COUNT], uint32_t index, Plan *plan);
void lcl_plan_merge(const Ledger *ledger, const Ledger *other, const State *state, Plan *plan);

/* One plane of a role's sums, times `scale`. */
void lcl_plan_resolve(const Contents *contents, Role role, int plane, double scale,
                      const Image *result, Plan *plan);

#endif
